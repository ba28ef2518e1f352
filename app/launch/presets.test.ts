import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { locationIn } from "../testing/graphs.ts";
import { readPresets, savePreset } from "./presets.ts";

function project() {
  const root = mkdtempSync(join(tmpdir(), "daglens-presets-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const target = { location: locationIn(root), selection: { kind: "job", name: "etl" } as const };
  return { root, target, folder: join(root, ".daglens", "presets", "etl") };
}

test("presets are files, which people may also write by hand", async () => {
  const { target, folder } = project();
  expect(await readPresets(target)).toEqual([]);
  await savePreset(target, { name: " Größe 1 ", yaml: "a: 1\n" });
  writeFileSync(join(folder, "by hand.yml"), "\uFEFFa: 2\n");
  writeFileSync(join(folder, "notes.txt"), "");
  expect(await readPresets(target)).toEqual([
    { name: "by hand", yaml: "a: 2\n" },
    { name: "Größe 1", yaml: "a: 1\n" },
  ]);

  const saved = await savePreset(target, { name: "by hand", yaml: "a: 3\n" });
  expect(saved).toMatchObject({ value: [{ name: "by hand", yaml: "a: 3\n" }, { yaml: "a: 1\n" }] });
});

test.each(["", "..", "../up", "a/b", "a\\b", "x".repeat(81)])("%j is no name", async (name) => {
  const { root, target } = project();
  const saved = await savePreset(target, { name, yaml: "" });
  expect(saved).toMatchObject({ problem: { kind: "refused" } });
  expect(readdirSync(root)).toEqual([]);
});

test("a folder that cannot be made is a problem that names it", async () => {
  const { root, target } = project();
  writeFileSync(join(root, ".daglens"), "");
  const saved = await savePreset(target, { name: "small", yaml: "" });
  expect(saved).toMatchObject({ problem: { code: "preset-not-saved" } });
});
