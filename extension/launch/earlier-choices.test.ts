import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { Memento } from "vscode";
import { rememberedChoices } from "../../app/launch/memory.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import { migrateChoices } from "./earlier-choices.ts";

test("config that the first release remembered is still found, by a terminal too", () => {
  const root = mkdtempSync(join(tmpdir(), "daglens-choices-"));
  vi.stubEnv("DAGLENS_HOME", join(root, "home"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(root, { recursive: true });
  });
  const location: CodeLocation = {
    name: "shop",
    root,
    workingDirectory: root,
    target: { kind: "module", name: "shop" },
  };
  const choices = { config: { ops: { orders: { config: { limit: 5 } } } } };
  const keyOf = (id: string) => JSON.stringify(["choices", id, "assets", "orders, revenue"]);
  const stored = new Map<string, unknown>([
    [keyOf(locationId(location)), choices],
    [keyOf("closed"), choices],
  ]);
  const state = {
    keys: () => [...stored.keys()],
    get: (key: string) => stored.get(key),
    update: async (key: string) => void stored.delete(key),
  } as Memento;

  migrateChoices(state, [location]);
  expect(
    rememberedChoices({ location, selection: { kind: "query", query: "revenue,orders" } }),
  ).toEqual(choices);
  expect([...stored.keys()]).toEqual([keyOf("closed")]);
});
