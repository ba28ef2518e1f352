import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { glibcProblem, runnerNode } from "./system.ts";

const installed = join(tmpdir(), "no-checkout", "dist");

const nowhere = join(tmpdir(), "no-node");
const withNode = dirname(process.execPath);

test("a Node on which SQLite would crash is refused", () => {
  const on = (version: string) => runnerNode(installed, { version, isEditor: false }, nowhere);
  expect(on("20.19.0")).toEqual({
    ok: false,
    problem: { kind: "node-too-old", version: "20.19.0" },
  });
  expect(on("22.0.0")).toEqual({ ok: true, value: process.execPath });
});

test("a snap's old glibc gives way to a Node on PATH, and is otherwise named as the editor's", () => {
  const snap = { version: "22.19.0", glibc: "2.31", isEditor: true };
  const found = runnerNode(installed, snap, withNode);
  expect(found.ok && dirname(found.value)).toBe(withNode);
  const problem = { kind: "glibc-too-old", version: "2.31", isEditor: true };
  expect(runnerNode(installed, snap, nowhere)).toEqual({ ok: false, problem });
});

test("a glibc that SQLite's binary cannot load on is refused", () => {
  const refused = ["2.9", "2.31", "2.34", "2.100"].filter((version) => glibcProblem(version));
  expect(refused).toEqual(["2.9", "2.31"]);
});
