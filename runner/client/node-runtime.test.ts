import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runnerNode } from "./node-runtime.ts";

const installed = join(tmpdir(), "no-checkout", "dist");

test("a Node on which SQLite would crash is refused", () => {
  const problem = { kind: "node-too-old", version: "20.19.0" };
  expect(runnerNode(installed, "20.19.0")).toEqual({ ok: false, problem });
  expect(runnerNode(installed, "22.0.0")).toEqual({ ok: true, value: process.execPath });
});
