import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { glibcProblem, runnerNode } from "./system.ts";

const installed = join(tmpdir(), "no-checkout", "dist");

test("a Node on which SQLite would crash is refused", () => {
  const problem = { kind: "node-too-old", version: "20.19.0" };
  expect(runnerNode(installed, "20.19.0")).toEqual({ ok: false, problem });
  expect(runnerNode(installed, "22.0.0")).toEqual({ ok: true, value: process.execPath });
});

test("a glibc that SQLite's binary cannot load on is refused", () => {
  const refused = ["2.9", "2.31", "2.34", "2.100"].filter((version) => glibcProblem(version));
  expect(refused).toEqual(["2.9", "2.31"]);
});
