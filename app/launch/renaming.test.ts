import { mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Selection } from "../../common/model/run.ts";
import type { AssetRename } from "../../common/protocol/language-server.ts";
import { projectFolder } from "../../runner/client/project-folder.ts";
import { rememberChoices, rememberedChoices } from "./memory.ts";
import { readPresets, savePreset } from "./presets.ts";
import { renamedSpec, savedLaunches } from "./renaming.ts";

function scratch() {
  const root = mkdtempSync(join(tmpdir(), "daglens-rename-"));
  vi.stubEnv("DAGLENS_HOME", join(root, "home"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  const target = { kind: "module", name: "shop" } as const;
  const location: CodeLocation = { name: "shop", root, workingDirectory: root, target };
  const rename: AssetRename = {
    locations: [location],
    from: "orders" as AssetKey,
    to: "sales" as AssetKey,
    ops: [["orders", "sales"]],
    jobs: ["nightly"],
  };
  return { root, location, rename };
}

const assets = (...keys: string[]): Selection => ({ kind: "assets", keys: keys as AssetKey[] });
const config = (op: string) => ({ ops: { [op]: { config: { orders: 1 } } } });

test.each<(name: string) => Selection>([
  (name) => assets(name),
  (name) => assets("report", name, "raw/orders", "orders_2"),
  (name) => assets(name, "a".repeat(100)),
  (name) => ({ kind: "query", query: `+${name}* or key:"${name}" or group:orders` }),
  (name) => ({ kind: "checks", checks: [{ asset: name as AssetKey, name: "orders" }] }),
])("all that is saved for selection %# follows", async (selectionOf) => {
  const { location, rename } = scratch();
  const [before, after] = ["orders", "sales"].map((name) => ({
    location,
    selection: selectionOf(name),
    config: config(name),
  }));
  rememberChoices(before);
  await savePreset(before, { name: "small", yaml: "a: 1\n" });

  for (const { from, to } of savedLaunches.presetMoves(rename)) renameSync(from, to);
  savedLaunches.followRename(rename);
  expect(await readPresets(after)).toEqual([{ name: "small", yaml: "a: 1\n" }]);
  expect([before, after].map(rememberedChoices)).toEqual([{}, { config: config("sales") }]);
  expect(renamedSpec(before, rename)).toEqual(after);
});

test("no preset is overwritten", async () => {
  const { root, location, rename } = scratch();
  for (const [key, name] of ["orders small", "orders large", "sales small"].map((each) =>
    each.split(" "),
  ))
    await savePreset({ location, selection: assets(key) }, { name, yaml: "a: 1\n" });
  expect(savedLaunches.presetMoves(rename).map(({ to }) => relative(root, to))).toEqual([
    join(".daglens", "presets", "sales", "large.yaml"),
  ]);
});

test("a damaged file does not keep the rest of the memory from following", () => {
  const { root, location, rename } = scratch();
  const job = { location, selection: { kind: "job", name: "nightly" } } as const;
  rememberChoices({ ...job, config: config("orders") });
  writeFileSync(join(projectFolder(root), "remembered", "0.json"), "{");
  savedLaunches.followRename(rename);
  expect(rememberedChoices(job)).toEqual({ config: config("sales") });
});
