import { expect, onTestFinished, test, vi } from "vitest";
import { CancellationTokenSource, LSPErrorCodes } from "vscode-languageserver";
import { checkFileByFile } from "../../rules/check-workspace.ts";
import { workspaceOf } from "../../testing/workspace.ts";
import { runYielding, unlessCanceled } from "./yielding.ts";

test("an edit is heard in the middle of a long check, which then goes no further", async () => {
  const files = Array.from({ length: 50 }, (_, n) => [
    `m${n}.py`,
    `import dagster as dg\n@dg.asset\ndef a${n}(): ...`,
  ]);
  const workspace = await workspaceOf(Object.fromEntries(files));
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 10));
  onTestFinished(() => clock.mockRestore());
  const edit = new AbortController();
  setImmediate(() => edit.abort());

  expect(await runYielding(checkFileByFile(workspace), edit.signal)).toBeUndefined();
  expect(workspace.files().filter((file) => workspace.texts.wasParsed(file)).length).toBeLessThan(
    10,
  );
  expect(await runYielding(checkFileByFile(workspace), new AbortController().signal)).toMatchObject(
    { diagnostics: [] },
  );
});

test("a request that is canceled before its turn is not worked on", async () => {
  const handle = vi.fn();
  const source = new CancellationTokenSource();
  const reply = unlessCanceled(handle)({}, source.token);
  source.cancel();
  await expect(reply).rejects.toMatchObject({ code: LSPErrorCodes.RequestCancelled });
  expect(handle).not.toHaveBeenCalled();
});
