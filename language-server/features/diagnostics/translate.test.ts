import { expect, test } from "vitest";
import { checkWorkspace } from "../../rules/check-workspace.ts";
import type { Sources } from "../../testing/graphs.ts";
import { marked } from "../../testing/markers.ts";
import { codeActions } from "./translate.ts";

/** The mistake is marked either way, so its silencer is always offered. */
async function isFixable(sources: Sources) {
  const { workspace } = await marked(sources);
  const report = checkWorkspace(workspace);
  const { span } = report.diagnostics.find(({ fix }) => fix)!;
  return codeActions(workspace, report, span.file, span).some(({ isPreferred }) => isPreferred);
}

const reader = (key: string) => `
@dg.asset
def orders(): ...
@dg.asset(ins={"rows": dg.AssetIn(${key})})
def report(rows): ...
defs = dg.Definitions([orders, report])
`;

test.each([
  [true, reader('"ordrs"')],
  [true, `TABLE = "ordrs"${reader("TABLE")}`],
  [true, `KEY = dg.AssetKey("ordrs")${reader("KEY")}`],
  [true, `name = "ordrs"${reader("name")}print(path.name)`],
  [false, `KEY = dg.AssetKey("ordrs")${reader("KEY")}print(KEY)`],
  [false, `TABLE = "ordrs"\nALIAS = TABLE${reader("ALIAS")}sql(ALIAS)`],
  [false, `def key(table):\n  create(table)\n  return table${reader('key("ordrs")')}`],
  [false, `TABLE = "ordrs"${reader("TABLE")}def read():\n  return sql(f"from {TABLE}")`],
  [false, `TABLES = {"a": "ordrs"}${reader('TABLES["a"]')}print(TABLES)`],
  [false, `class Tables:\n  A = "ordrs"${reader("Tables.A")}print(Tables.A)`],
])("a fix is offered (%s) in %j", async (expected, source) => {
  expect(await isFixable(source)).toBe(expected);
});

test("a constant that another file reads is shared", async () => {
  const files = {
    "names.py": 'TABLE = "ordrs"',
    "definitions.py": `import dagster as dg\nfrom names import TABLE${reader("TABLE")}`,
  };
  expect(await isFixable(files)).toBe(true);
  expect(await isFixable({ ...files, "export.py": "from names import TABLE as T\nprint(T)" })).toBe(
    false,
  );
});
