import { expect, test } from "vitest";
import type { TextEdit } from "vscode-languageserver";
import { Source } from "../../analysis/syntax/source.ts";
import { edited } from "../../testing/edits.ts";
import { marked } from "../../testing/markers.ts";
import { completionsAt } from "./completion.ts";

const project = `
class Db(dg.ConfigurableResource): ...
@dg.asset(key_prefix="raw", group_name="intake")
def orders(): ...
@dg.asset
def sales(): ...
defs = dg.Definitions(assets=[orders, sales], resources={"db": Db()})
`;

/** Types the text at the end of the project, and gives what each completion would make of it. */
async function completed(typed: string) {
  const { workspace, cursor } = await marked(`${project}‸`);
  const [file] = cursor;
  const before = workspace.text(file)!;
  expect(workspace.locations[0]!.graph.assets).toHaveLength(2);
  const text = before + typed.replace("‸", "");
  workspace.setText(file, text);
  const position = new Source(file, text).positionAt(before.length + typed.indexOf("‸"));
  return completionsAt(workspace, file, position).map(({ textEdit, insertText, label }) =>
    textEdit ? edited(text, [textEdit as TextEdit]).slice(before.length) : (insertText ?? label),
  );
}

test.each([
  ['@dg.asset(deps=["‸"])', ['@dg.asset(deps=[["raw", "orders"]])', '@dg.asset(deps=["sales"])']],
  ["dg.AssetKey(['raw', 'o‸", ["dg.AssetKey(['raw', 'orders"]],
  ['f("j", selection="s‸al")', ['f("j", selection="raw/orders")', 'f("j", selection="sales")']],
  [
    'dg.AssetSelection.groups("‸',
    ['dg.AssetSelection.groups("intake', 'dg.AssetSelection.groups("default'],
  ],
  ['@dg.op(required_resource_keys={"‸"})', ['@dg.op(required_resource_keys={"db"})']],
  ["def f(context):\n  context.resources.‸", ["db"]],
  ["@dg.asset\ndef report(context, ‸", ["orders", "sales", "db: Db"]],
  ['@dg.asset(deps=("sales", "‸"))', ['@dg.asset(deps=("sales", ["raw", "orders"]))']],
  ['@dg.asset(deps=["‸", "sales"])', ['@dg.asset(deps=[["raw", "orders"], "sales"])']],
  [
    'f(deps=[dg.AssetKey(["raw", "orders"]), "‸',
    ['f(deps=[dg.AssetKey(["raw", "orders"]), "sales'],
  ],
  ['dg.AssetSpec(["raw", "orders"], deps=("‸', ['dg.AssetSpec(["raw", "orders"], deps=("sales']],
  ['dg.AssetKey(("raw", "‸', ['dg.AssetKey(("raw", "orders']],
  [
    'dg.define_asset_job("j", "‸',
    ['dg.define_asset_job("j", "raw/orders', 'dg.define_asset_job("j", "sales'],
  ],
  ['dg.define_asset_job("j", ("sales", "‸', ['dg.define_asset_job("j", ("sales", "raw/orders']],
  ['dg.define_asset_job("‸', []],
  ['dg.AssetSelection.groups("intake", "‸', ['dg.AssetSelection.groups("intake", "default']],
  ["@dg.asset\ndef report(orders: int, ‸, db: Db): ...", ["sales"]],
  ["def plain(‸", []],
  ["@dg.asset\ndef report(rows: ‸", []],
  ['@dg.asset(deps=["a"], description="‸")', []],
  ['# deps=["‸', []],
])("%j", async (typed, expected) => {
  expect(await completed(typed)).toEqual(expected);
});

async function labels(source: string) {
  const { workspace, cursor } = await marked(source);
  return completionsAt(workspace, ...cursor).map(({ label }) => label);
}

test.each([
  "@dg.asset\ndef report(‸): ...",
  '@dg.asset(name="summary")\ndef report(‸): ...',
  '@dg.asset(key_prefix="mart", deps=["‸"])\ndef report(): ...',
])("%j is not offered as its own input", async (own) => {
  expect(await labels(`@dg.asset\ndef orders(): ...\n${own}`)).toEqual(["orders"]);
});

test("a parameter is offered once, and only if Python and Dagster take its name", async () => {
  const offered = await labels(`
    keys = ["my-table", "2024", ["raw", "class"], ["raw", "config"], ["a", "rows"], ["b", "rows"]]
    @dg.asset
    def report(‸): ...
    defs = dg.Definitions([report, *[dg.AssetSpec(key) for key in keys]])`);
  expect(offered).toEqual(["rows"]);
});
