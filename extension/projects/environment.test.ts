import { expect, test } from "vitest";
import { expandInterpreter, runEnvironment } from "./environment.ts";

test("a run inherits the editor's environment, less the editor's own variables", () => {
  const inherited = { PATH: "/bin", STAGE: "prod", ELECTRON_RUN_AS_NODE: "1", VSCODE_PID: "7" };
  expect(runEnvironment(inherited, { STAGE: "dev" })).toEqual({ PATH: "/bin", STAGE: "dev" });
});

test.each([
  ["python3.12", "python3.12"],
  ["/usr/bin/python3", "/usr/bin/python3"],
  [".venv/bin/python", "/repo/.venv/bin/python"],
  ["${workspaceFolder}/env/bin/python", "/repo/env/bin/python"],
  ["~/envs/a/bin/python", "/home/me/envs/a/bin/python"],
  ["${userHome}/python", "/home/me/python"],
])("the setting %s means %s", (written, expected) => {
  expect(expandInterpreter(written, { folder: "/repo", home: "/home/me" })).toBe(expected);
});
