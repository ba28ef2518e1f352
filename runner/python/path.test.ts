import { expect, test } from "vitest";
import { withToolsOf } from "./path.ts";

test("the programs beside the interpreter are on PATH", () => {
  const env = { PATH: "/opt/bin:/usr/bin" };
  expect(withToolsOf("/repo/.venv/bin/python", env).PATH).toBe("/repo/.venv/bin:/opt/bin:/usr/bin");
  expect(withToolsOf("/usr/bin/python3", env)).toEqual(env);
  expect(withToolsOf("python3", env)).toEqual(env);
});
