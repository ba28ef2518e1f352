import { expect, test } from "vitest";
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
