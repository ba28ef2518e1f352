import { expect, test } from "vitest";
import { componentFile, dbtComponent, dbtFiles } from "../../testing/dbt.ts";
import { root, workspaceOf } from "../../testing/workspace.ts";
import { checkWorkspace } from "../check-workspace.ts";
import { applyFix, reportOn } from "../testing/check.ts";

const component = `import dagster as dg
class Export(dg.Component, dg.Model, dg.Resolvable):
    table: str
    limit: int = 5
    def build_defs(self, context): return dg.Definitions()
`;
const yamlFile = "shop/defs/orders/defs.yaml";
const right = "type: shop.lib.Export\nattributes:\n  table: orders\n";
const slip = `${right}  limt: 6\n`;
const projectWith = (yaml: string) => ({
  "pyproject.toml": '[tool.dg.project]\nroot_module = "shop"\n',
  "shop/__init__.py": "",
  "shop/lib.py": component,
  "shop/definitions.py": `import dagster as dg
@dg.definitions
def defs(): return dg.load_from_defs_folder(path_within_project=__file__)
`,
  [yamlFile]: yaml,
});

test.for([
  ["CRLF", `${right}---\n${slip}`.replaceAll("\n", "\r\n")],
  ["a BOM", `\uFEFF${slip}`],
  ["document markers", `# Orders\n---\n${slip}...\n`],
  ["flow style", "{type: shop.lib.Export, attributes: {table: orders, limt: 6}}"],
])("a defs.yaml with %s has the same token marked", async ([, yaml]) => {
  const { diagnostics, sources } = await reportOn(projectWith(yaml));
  expect(diagnostics.map(({ span }) => sources.text(span))).toEqual(["limt"]);
});

test("the fix adds a missing attribute to its own document", async () => {
  const lacking = "type: shop.lib.Export\nattributes:\n  limit: 6\n";
  const yaml = `${right}---\n${lacking}---\n${right}`;
  const [{ fix }] = (await reportOn(projectWith(yaml))).diagnostics;
  expect(applyFix(yaml, fix!.edits)).toMatch(/limit: 6\n {2}table:.*\n---\ntype/);
});

test("the marks follow edits to the class and to the YAML", async () => {
  const workspace = await workspaceOf(projectWith(right));
  const after = (file: string, text: string) => {
    workspace.setText(`${root}/${file}`, text);
    return checkWorkspace(workspace).diagnostics.map(({ rule }) => rule);
  };
  expect(after(yamlFile, slip)).toEqual(["unknown-config-field"]);
  expect(after("shop/lib.py", component.replace("Export", "Dump"))).toEqual(["unknown-component"]);
  expect(after("shop/lib.py", component.replace("limit", "limt"))).toEqual([]);
});

async function messagesOf(files: Record<string, string>) {
  const { diagnostics, sources } = await reportOn(dbtFiles({ orders: "select 1", ...files }));
  return diagnostics.map(
    ({ rule, span, message }) => `${rule} at ${sources.text(span)}: ${message}`,
  );
}

test.for([
  [
    dbtComponent.replace("Component", "Componnt"),
    /^unknown-component.*mean `dagster_dbt.DbtProjectComponent`/,
  ],
  [dbtComponent.replace("type", "typ"), /^unknown-config-field at typ:.*mean `type`/],
  ["type: dagster_dbt.DbtProjectComponent", /^missing-config-field.*attributes.project/],
  [`${dbtComponent}  select: [a, b]`, /^invalid-config-value.*must be a string/],
  [`${dbtComponent}  op: {nmae: models}`, /^unknown-config-field at nmae/],
  [`${dbtComponent}  include_metadata: [row_counts]`, /^invalid-config-value at row_counts/],
  [
    `${dbtComponent}  translation: {key: "{{ nod.name }}"}`,
    /^invalid-template at nod:.*mean `node`/,
  ],
  [`${dbtComponent}  select: "{{ env.PICK }"`, /^invalid-template.*does not close/],
  [
    dbtComponent.replaceAll('"', ""),
    /^invalid-yaml at \{\{ context.project_root \}\}\/dbt:.*quotes/,
  ],
  [`${dbtComponent}template_vars_module: .names`, /^unknown-component at names/],
  [dbtComponent.replace(/".*"/, "../dbt"), /^missing-path.*no dbt project at `shop\/defs\/dbt`/],
] as const)("%j has one mistake", async ([yaml, expected]) => {
  expect(await messagesOf({ [componentFile]: yaml })).toEqual([expect.stringMatching(expected)]);
});

test.for([
  "type: dagster_dbt.DbtCloudComponent\nattributes: {anything: 1}",
  `${dbtComponent}  cli_args: [build, {--vars: {day: "{{ partition_key }}"}}]`,
  `${dbtComponent}  prepare_if_dev: "{{ env.DEV }}"\n  op: "{{ context.load_component('x').op }}"`,
  `${dbtComponent}  select: "{{ pick | default('orders') }}"`,
  dbtComponent.replace(/".*"/, "/opt/dbt"),
  dbtComponent.replace(/".*"/, "\"{{ env('DBT_DIR', 'elsewhere') }}\""),
])("%j is left alone", async (yaml) => {
  expect(await messagesOf({ [componentFile]: yaml })).toEqual([]);
});

test("with another release installed, only a near miss among a library's attributes is marked", async () => {
  const installed = { ".venv/lib/python3.11/site-packages/dagster-1.20.0.dist-info/METADATA": "" };
  const yaml = `${dbtComponent}  selct: orders\n  a_later_addition: 1`;
  expect(await messagesOf({ ...installed, [componentFile]: yaml })).toEqual([
    expect.stringMatching(/^unknown-config-field at selct/),
  ]);
});

test.for([
  ["{{ source('raw', 'tils') }}", "The source `raw` has no table `tils`. Did you mean `tills`?"],
  ["{{ source('row', 'tills') }}", "The dbt project has no source `row`. Did you mean `raw`?"],
  ["{{ ref('orders', v=2) }}", "`orders` has no version 2."],
])("%s names nothing", async ([sql, message]) => {
  expect(await messagesOf({ report: sql })).toEqual([expect.stringContaining(message)]);
});

test.for(["dbt/dbt_project.yml", "dbt/models/sources.yml"])(
  "a broken %s is the only thing marked",
  async (file) => {
    const messages = await messagesOf({
      report: "{{ source('raw', 'tills') }}",
      [file]: "name: a\nb:\n\t- c",
    });
    expect(messages).toEqual([expect.stringMatching(/^invalid-yaml/)]);
  },
);

test("a `ref` that dbt never makes, or only warns of, is left alone", async () => {
  expect(
    await messagesOf({
      off: "{{ config(enabled=false) }}{{ ref('gone') }}",
      unmade: "{# {{ ref('gone') }} #}{% if false %}{{ ref('gone') }}{% endif %}",
      silenced: "{{ ref('gone') }} {# daglens: ignore[unknown-dbt-reference] #}",
      "dbt/tests/old.sql": "{{ ref('gone') }}",
    }),
  ).toEqual([]);
});
