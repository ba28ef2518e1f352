import { expect, test } from "vitest";
import { hasSameJinja, variablesIn } from "./jinja.ts";

test.for([
  ["select 1", "select 2"],
  ["select a from {{ ref('x') }}", "-- Why.\nselect b from {{ ref('x') }} where b"],
  ["{# old #} select 1", "select 1 {# {{ ref('x') }} #}"],
  ["{% if a %} 1 {% else %} 2 {% endif %}", "{% if a %} 3 {% else %} 4 {% endif %}"],
  ["{{ config(hook='}}') }} 1", "{{ config(hook='}}') }} 2"],
  ["{% set a %} 1 {% endset %} 1", "{% set a %} 1 {% endset %} 2"],
  ["{{ f(1) }} it's", "{{ f(1) }} it's not"],
])("only SQL differs between %j and %j", ([before, after]) => {
  expect(hasSameJinja(before!, after!)).toBe(true);
});

test.for([
  ["{{ ref('x') }}", "{{ ref('y') }}"],
  ["select 1", "select 1 -- {{ ref('x') }}"],
  ["{{ ref('x') }}", "{# {{ ref('x') }} #}"],
  ["{{ config(hook='}} a') }}", "{{ config(hook='}} b') }}"],
  [
    "{{ config(meta={'a': {'b': 1}}, alias='a') }}",
    "{{ config(meta={'a': {'b': 1}}, alias='b') }}",
  ],
  ["{% set a %}x{% endset %}{{ ref(a) }}", "{% set a %}y{% endset %}{{ ref(a) }}"],
  ["{%- call f() -%} x {%- endcall -%}", "{%- call f() -%} y {%- endcall -%}"],
  ["{% raw %}{# {% endraw %}{{ ref('x') }} #}", "{% raw %}{# {% endraw %}{{ ref('y') }} #}"],
  ["select 1", "select {{ 1"],
  ["select 1", "select {# 1"],
])("%j and %j may parse differently", ([before, after]) => {
  expect(hasSameJinja(before!, after!)).toBe(false);
});

test.for([
  ["a.sql", "select '{{ env_var('DAY') }}', {{ env_var('N', 1) | int -}}", ""],
  ["a.sql", "{% if env_var('FULL') %}{{ ref('b') }}{% endif %}", "FULL"],
  ["a.sql", "{{ env_var('FULL') and ref('b') }}", "FULL"],
  ["a.SQL", "{% macro stage() %}{{ env_var('STAGE') }}{% endmacro %}", "STAGE"],
  ["a.sql", "{% call f() %}{{ env_var('A', env_var('B')) }}{% endcall %}", "A B"],
  ["a.sql", "{{ config(schema=env_var (var='KEY_PREFIX')) }}", "KEY_PREFIX"],
  ["a.sql", "{{ env_var(name) }} {{ env_var('DB_' ~ target.name) }}", "* DB_*"],
  ["schema.yml", `a: '{{ env_var(''A'') }}'\nb: "{{ env_var(\\"B\\") }}"`, "A B"],
  ["profiles.yml", `{{ env_var("DB") }} {{ env_var('PG_PASSWORD') }}`, "DB"],
])("in %s, %j may shape the manifest by %j", ([file, text, names]) => {
  expect(variablesIn(file!, text!).shaping.join(" ")).toBe(names);
});
