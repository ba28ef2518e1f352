import { readFileSync } from "node:fs";
import { testPython } from "../../scripts/setup/python.ts";
import { expect, test } from "./harness/fixtures.ts";
import { toolServersOf } from "./harness/processes.ts";

test("the editor starts the tool server with its own Node, once the folder is trusted", async ({
  open,
}) => {
  const files = { "definitions.py": "import dagster as dg\n\n@dg.asset\ndef orders(): ...\n" };
  const settings = {
    "chat.disableAIFeatures": false,
    // It would take the place of the palette's button.
    "chat.agentsControl.enabled": "hidden",
    "daglens.env": { FROM_SETTINGS: "yes", PATH: "/nowhere" },
    "daglens.warmUp": false,
  };
  const editor = await open(files, { settings, trusted: false });
  await editor.openFile("definitions.py");
  await expect(editor.lenses.first()).toBeVisible();
  await editor.command("MCP: List Servers");
  await expect(editor.choice("Add Server")).toBeVisible();
  await expect(editor.choice("Daglens")).toBeHidden();
  await editor.page.keyboard.press("Escape");

  await editor.command("Workspaces: Manage Workspace Trust");
  await editor.grantTrust();
  await editor.command("MCP: List Servers");
  await editor.pick("Daglens");
  await editor.pick("Start Server");
  await expect(editor.page.locator(".output-view")).toContainText(/Discovered\s12\stools/);

  const [server] = toolServersOf(editor.folder);
  expect(server!.words).toContain(JSON.stringify({ [editor.folder]: testPython() }));
  const variables = readFileSync(`/proc/${server!.pid}/environ`, "utf8").split("\0");
  expect(variables).toEqual(expect.arrayContaining(["FROM_SETTINGS=yes", "DAGLENS_PATH=/nowhere"]));
  expect(variables.filter((each) => /^(VSCODE_|PATH=)/.test(each))).toEqual([]);
});
