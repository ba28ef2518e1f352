/** Templates give what they give in Jinja itself. */
import { expect, test } from "vitest";
import { tools } from "../../language-server/open.ts";
import { project } from "../support/fixtures.ts";

const scope = {
  sizes: { small: 1, large: 9, medium: 4 },
  on: true,
  nothing: null,
  rows: [{ b: 1, a: null }],
};

const templates = [
  "{{ on }} {{ 1 > 2 }} {{ nothing }} {{ missing }} {{ 4 / 2 }} {{ 'true' }} {{ 'a' if not on }}",
  "{{- on -}} {{+ on }} {% raw %}{{ on }}{% endraw %} {# {{ on }} #}",
  "{{ 'is_' ~ on ~ '_' ~ (not on) ~ rows[0].a ~ missing ~ sizes.small | string }}",
  "{{ 2 * 3 ~ 'x' }} {{ on | string }} {{ nothing | trim }} {{ 'a~b|list' }} {{ 1.5 ~ -1 }}",
  "{{ [on, nothing, 'x'] }} {{ rows }} {{ [on, 2] | join('-') }} {{ ['it\\'s'] }}",
  "{{\u00a0on\u00a0~\u00a0on\u00a0}}\u00a0{%\u00a0for a in\u00a0sizes\u00a0%}{{ a }}{% endfor %}",
  "{% for name in sizes %}{{ name }}{{ ',' if not loop.last }}{% endfor %}",
  "{%- for name, size in sizes.items() if size > 1 -%} {{ name }}{{ size }} {%- endfor %}",
  "{{ sizes | first }} {{ sizes.values() | list }} {{ sizes.keys() | join }} {{ (sizes | list)[1] }}",
  "{% for key in {'z': {'y': 1, 'x': 2}, 'a': 3} %}{{ key }}{% endfor %} {{ dict(b=1, a=2) | join }}",
  "{% for row in rows %}{% for key, value in row | items %}{{ key }}{{ value }}{% endfor %}{% endfor %}",
  "{% for key, value in {2: 'b', 1: 'a'}.items() %}{{ key + 1 }}{{ value }}{% endfor %}",
  "{% for each in missing %}{{ each }}{% else %}none{% endfor %}{% for letter in 'ab' %}{{ letter }}{% endfor %}",
  "{% set text | trim %} a {% endset %}{{ text }}{{ sizes | dictsort | map('first') | join }}",
  "{% macro twice(x) %}{{ x }}{{ x }}{% endmacro %}{{ twice(on) }} {{ 'small' in sizes.keys() }}",
];

test("truth values are printed, and mappings gone through, as Python does", async () => {
  const printed = await project({}).script(
    `
    import jinja2, json, sys
    print(json.dumps([jinja2.Template(text).render(json.loads(sys.argv[1])) for text in sys.argv[2:]]))`,
    JSON.stringify(scope),
    ...templates,
  );
  const expected: string[] = JSON.parse(printed);
  expect(templates.map((each) => tools.renderJinja(each, scope))).toEqual(
    expected.map((value) => ({ value })),
  );
});
