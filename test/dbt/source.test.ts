/** The corners of dbt and dlt, read from source and held to what Dagster loads. */
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openWorkspace } from "../../language-server/open.ts";
import { expectAgreement } from "../analysis/agreement.ts";
import {
  componentProject,
  dbtComponent,
  dbtProject,
  parseByHand,
  withDbt,
} from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";

const dbt = {
  ...dbtProject({
    a: "select 1 as x",
    b: "select 2",
    named: "{{ config(schema=project_name) }} select 1",
    spread: "{% set c = {'schema': 'spread'} %}{{ config(**c) }} select 1",
    truth: "{{ config(schema='is_' ~ (1 < 2)) }} select 1",
    first: "select * from {{ ref({'b': 1, 'a': 2} | first) }}, {{ ref(var('tables') | last) }}",
    flagged: "{{ config(schema=var('given')) }} select 1",
    "own/plain": "select 1",
    "priced_v1.0": "select 1",
  }),
  "dbt/dbt_project.yml": dedent(`
    name: shop
    profile: shop
    vars: {stage: ours, given: ours, tables: {named: 1, b: 2}}
    models:
      shop:
        own:
          +schema: "{{ var('stage', 'usual') }}_{{ var('given') }}"
          +tags: [
        one,
      two]`),
  "dbt/models/LOUD.SQL": "select 1",
  "dbt/seeds/PRICES.CSV": "price\n1\n",
  "dbt/analyses/tables.YML": "sources: [{name: raw, tables: [{name: tills}]}]",
  "dbt/analyses/report.sql": "select 1",
  "dbt/models/tills.sql": "select * from {{ source('raw', 'tills') }}",
  "dbt/models/forecast.py": dedent(`
    def model(dbt, session):
        """Once read dbt.ref("b")."""
        dbt.config(schema="py" "thon", tags=["one"])  # dbt.ref("gone")
        return dbt.ref(  # (The only one.
            "a"
        )`),
  "dbt/macros/within.sql": "{% test within(model, column_name) %}{{ kwargs }}{% endtest %}",
  "dbt/tests/off.sql": "select * from {{ ref('a') }}",
  "dbt/tests/mild.sql": "select * from {{ ref('a') }}",
  "dbt/models/schema.yml": dedent(`
    data_tests:
      - {name: "off", config: {enabled: false}}
      - {name: mild, config: {severity: warn}}
    models:
      - name: priced
        versions: [{v: 1.0}]
      - name: a
        description: "Its second line
    is not indented."# Nor has this a space.
        config: {schema: loose}
        columns:
          - name: x
            data_tests:
              - accepted_values:
                  arguments:
                    values: [
                  1.0, 2.50, 3,
                  0.00001, 1.0e+20, 12345678901234567890
                  ]
              - within: {arguments: {by: {2: b, 1: [1.0, null, true]}}}
              - within: {arguments: {from: 2025-01-02, to: 2025-01-03T04:05:06, days: [[2025-01-02]]}}`),
  "elsewhere/linked.sql": "select 1",
};

const loads = dedent(`
  import dlt

  def source(name):
      @dlt.source(name=name)
      def rows():
          return [dlt.resource([1], name=f"{name}_{each}") for each in "abc"]
      return rows()

  narrowed = source("narrowed")
  narrowed.resources.select("narrowed_b")

  widened = source("widened").with_resources("widened_a").with_resources("widened_b", "widened_c")
  for name, resource in widened.selected_resources.items():
      resource.apply_hints(table_name=f"new_{name}")
  widened.resources.selected["widened_c"].selected = False

  @dlt.resource
  def early():
      yield 1

  early.table_name = "assigned"
  renamed = source("renamed")
  renamed.renamed_a.table_name = "kept"
  renamed.resources.add(early, dlt.resource([1], name="old").with_name("young"))
  renamed.resources["extra"] = dlt.resource([1], name="extra")
  renamed.extra.table_name = "more"
  renamed = renamed.clone(with_name="copy").with_resources("renamed_a", "early", "young", "extra")
  pipeline = dlt.pipeline("shop", destination="duckdb", dataset_name="raw")`);

test("the rarer ways to write dbt and dlt are read as Dagster loads them", async () => {
  const entries = ["narrowed", "widened", "renamed"].map(
    (name) => `{source: .loads.${name}, pipeline: .loads.pipeline}`,
  );
  const it = project(
    {
      ...dbt,
      ...componentProject({
        dbt: dedent(`
          type: dagster_dbt.DbtProjectComponent
          attributes:
            project:
              project_dir: "{{ context.project_root }}/dbt"
              prepare_project_cli_args: [parse, --vars, "{given: flag}"]`),
        dlt: `type: dagster_dlt.DltLoadCollectionComponent\nattributes:\n  loads: [\n${entries.join(",\n")}]`,
      }),
      "src/shop/defs/dlt/loads.py": loads,
    },
    withDbt,
  );
  symlinkSync(join(it.root, "elsewhere"), join(it.root, "dbt/models/linked"));
  const { assets, checks } = await expectAgreement(it);
  expect(assets.map(({ key }) => key)).toEqual(
    expect.arrayContaining(["usual_flag/plain", "is_True/truth", "loose/a", "raw/assigned"]),
  );
  expect(checks).toHaveLength(4);
});

test("a manifest's edges count only while the macros and settings behind them are the same", async () => {
  const pick = (name: string) => `{% macro pick() %}{{ ref(${name}) }}{% endmacro %}`;
  const files = {
    ...dbtProject({ a: "select 1", b: "select 2", c: "select * from {{ outer() }}" }),
    ...componentProject({ dbt: dbtComponent }),
    "dbt/dbt_project.yml": "name: shop\r\nprofile: shop\r\nvars: {table: a}\r\n",
    "dbt/models/schema.yml": "\nmodels: [{name: c}]\r\n",
    "dbt/macros/outer.sql":
      "{%- macro outer() -%}\r\n{% if flags.WHICH %}{{ pick() }}{% endif %}{% endmacro %}\n",
    "dbt/macros/pick.sql": pick("var('table')"),
    "dbt/macros/other.sql": "{% macro other() %}1{% endmacro %}",
  };
  const it = project(files, withDbt);
  await parseByHand(it);
  async function parentsAfter(change: Record<string, string>) {
    it.write({ ...files, ...change });
    const { assets } = (await openWorkspace({ folders: [it.root] })).locations[0].graph;
    const { deps, hasUnreadDeps } = assets.find(({ key }) => key === "c")!;
    return [...deps, ...(hasUnreadDeps ? ["?"] : [])].join(" ");
  }
  expect(await parentsAfter({})).toBe("a");
  expect(await parentsAfter({ "dbt/macros/other.sql": "{% macro other() %}2{% endmacro %}" })).toBe(
    "a",
  );
  expect(await parentsAfter({ "dbt/macros/pick.sql": pick("'b'") })).toBe("?");
  expect(
    await parentsAfter({ "dbt/dbt_project.yml": "name: shop\nprofile: shop\nvars: {table: b}" }),
  ).toBe("?");
  it.remove("dbt/target/partial_parse.msgpack");
  expect(await parentsAfter({})).toBe("?");
});
