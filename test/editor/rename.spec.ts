import { join } from "node:path";
import { expect, test, type Editor } from "./harness/fixtures.ts";

const definitions = `import dagster as dg

class Size(dg.Config):
    rows: int

@dg.asset
def orders(config: Size):
    open("ran.txt", "a").write(f"{config.rows} from orders;")

@dg.asset
def report(orders):
    return orders
`;

// Like the Python extension, it starts after Daglens, and offers to rename any name.
const rival = {
  ".rival/package.json": JSON.stringify({
    name: "rival",
    publisher: "test",
    version: "1.0.0",
    engines: { vscode: "^1.80.0" },
    main: "main.js",
    contributes: { commands: [{ command: "rival.start", title: "Start Rival" }] },
  }),
  ".rival/main.js": `const vscode = require("vscode");
exports.activate = () => vscode.commands.registerCommand("rival.start", () => {
  vscode.languages.registerRenameProvider("python", {
    prepareRename: (document, at) => document.getWordRangeAtPosition(at),
    provideRenameEdits(document, at, name) {
      const edit = new vscode.WorkspaceEdit();
      edit.replace(document.uri, document.getWordRangeAtPosition(at), name + "_by_rival");
      return edit;
    },
  });
  vscode.window.showInformationMessage("Rival started");
});`,
};

/** Renames the name at the end of the line that holds `text`. */
async function rename(editor: Editor, text: string, name: string) {
  const { page } = editor;
  await editor.goTo(text);
  await page.keyboard.press("F2");
  const input = page.locator(".rename-box input");
  await expect(input).toBeFocused();
  await input.fill(name);
  await page.keyboard.press("Enter");
}

test("a rename takes presets and the last launch along, and lists what it left", async ({
  open,
}) => {
  const preset = "ops:\n  orders:\n    config:\n      rows: 3\n";
  const editor = await open({
    "definitions.py": definitions,
    ".daglens/presets/orders/small.yaml": preset,
    ...rival,
  });
  const url = new URL(editor.page.url());
  const rivalUri = `vscode-remote://${url.host}${encodeURI(join(editor.folder, ".rival"))}`;
  url.searchParams.set("payload", JSON.stringify([["extensionDevelopmentPath", rivalUri]]));
  await editor.page.goto(url.href);
  await editor.ready();
  await editor.openFile("definitions.py");

  await editor.clickLens("def orders", "Materialize");
  await editor.tabPage.getByRole("textbox", { name: "rows", exact: true }).fill("7");
  await editor.tabPage.getByRole("button", { name: "Launch", exact: true }).click();
  await expect.poll(() => editor.read("ran.txt")).toBe("7 from orders;");
  await editor.command("View: Close All Editors");
  await editor.openFile("definitions.py");
  await editor.command("Start Rival");
  await expect(editor.notification("Rival started")).toBeVisible();

  await rename(editor, "return orders", "sum");
  await expect(editor.notification("would hide Python's built-in")).toBeVisible();
  await rename(editor, "return orders", "sales");
  await expect(editor.line("def sales(")).toBeVisible();
  await expect(editor.line("def report(sales)")).toBeVisible();
  await expect
    .poll(() => editor.read(".daglens/presets/sales/small.yaml"))
    .toBe(preset.replace("orders", "sales"));

  const doubt = (await editor.pastNotifications()).filter({ hasText: "may also mean" });
  await expect(doubt).toContainText("left 1 line that may also mean orders");
  await doubt.getByRole("button", { name: "Show Lines" }).click();
  await expect(editor.page.locator(".peekview-widget .ref-tree")).toContainText("from orders");
  await editor.page.keyboard.press("Escape");

  await editor.command("Daglens: Repeat Last Launch");
  await expect.poll(() => editor.read("ran.txt")).toBe("7 from orders;".repeat(2));

  await rename(editor, "rows: int", "count");
  await expect(editor.line("rows: count_by_rival")).toBeVisible();
});
