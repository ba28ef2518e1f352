import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "./harness/fixtures.ts";

test("the doctor starts a folder's interpreter only once the folder is trusted", async ({
  open,
}) => {
  const files = {
    "workspace.yaml":
      "load_from:\n  - python_file: definitions.py\n  - python_file: '[x](y)|.py'\n",
    "definitions.py": "import dagster as dg\n\ndefs = dg.Definitions()\n",
    ".venv/bin/python": "#!/bin/sh\necho yes > started.txt\n",
  };
  const settings = { "daglens.python": "", "daglens.warmUp": false };
  const editor = await open(files, { settings, trusted: false });
  chmodSync(join(editor.folder, ".venv/bin/python"), 0o755);
  const row = (name: RegExp) => editor.tabPage.getByRole("row", { name });

  await editor.command("Daglens: Check Setup");
  await expect(row(/^Interpreter/)).toContainText(/Skipped.*\.venv\/bin\/python/s);
  await expect(row(/^Code.location.*Error/)).toContainText("[x](y)|.py does not exist");
  expect(editor.read("started.txt")).toBeUndefined();

  await editor.command("Workspaces: Manage Workspace Trust");
  await editor.grantTrust();
  await editor.command("Daglens: Check Setup");
  await expect(row(/^Interpreter/)).toContainText("It does not start as Python");
  await expect(editor.notification("cannot be started")).toContainText("Select Interpreter");
  expect(editor.read("started.txt")).toBe("yes\n");
});
