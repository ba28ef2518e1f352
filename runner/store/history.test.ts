import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import type { RunId } from "../../common/model/run.ts";
import { openSqlite } from "./database.ts";
import { History } from "./history.ts";
import { recover } from "./recovery.ts";
import type { RunRecord } from "./run-table.ts";
import { migrations } from "./schema/migrations.ts";

const [step, asset] = ["orders" as StepKey, "orders" as AssetKey];

function storePath() {
  const folder = mkdtempSync(join(tmpdir(), "daglens-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "history.sqlite");
}

function addRun(history: History, at: number, events: RunEvent[], state = "succeeded") {
  const summary = { id: `run-${at}`, title: "", state, startedAt: at, steps: {}, failedChecks: 0 };
  const run = { summary, reused: [] } as unknown as RunRecord;
  history.runs.insert(run);
  history.append(run.summary, { at, events, changed: [], steps: new Map() });
  history.runs.update(run);
  return run.summary.id;
}

test("old runs go, but each partition keeps its latest materialization", () => {
  const history = new History(storePath());
  ["a", "b", "b", "c"].forEach((partition, at) => {
    addRun(history, at, [{ type: "materialized", step, asset, partition, metadata: {} }]);
  });
  history.prune(1);
  expect(history.runs.page(10).map(({ id }) => id)).toEqual(["run-3"]);
  expect(history.runs.events("run-0" as RunId, 0)).toEqual([]);
  expect(history.assets.history(asset).materializations.map(({ at }) => at)).toEqual([3, 2, 0]);
});

test("a store of the first format opens whole, with its observations told apart", () => {
  const path = storePath();
  const first = openSqlite(path);
  first.exec(`${migrations[0]!}; pragma user_version = 1`);
  ["materialized", "observed"].forEach((type, at) => {
    const event = JSON.stringify({ type, step, asset, metadata: {} });
    first.prepare("insert into events values (null, 1, ?, 0, ?)").run(at, event);
    const report = JSON.stringify({ at, metadata: {} });
    first.prepare("insert into reports values (null, ?, '', '', ?, ?)").run(asset, at, report);
  });
  first.close();

  const { assets } = new History(path);
  expect(assets.status(asset).latest).toEqual({ at: 0, metadata: {} });
  expect(assets.history(asset).materializations).toEqual([
    { at: 1, metadata: {}, observed: true },
    { at: 0, metadata: {} },
  ]);
});

test("a run that was left open is failed, and marked for closing in Dagster", () => {
  const history = new History(storePath());
  const planned = { type: "planned", step, assets: [asset], checks: [], needs: [] } as RunEvent;
  const id = addRun(history, 1, [planned, { type: "launched", step }], "running");
  recover(history);
  expect(history.runs.find(id)?.summary).toMatchObject({ state: "failed", steps: { failed: 1 } });
  expect(history.assets.status(asset).attempt?.state).toBe("failed");
  expect(history.runs.orphans()).toEqual([id]);
});

test("a damaged file is named, and left as it is", () => {
  const path = storePath();
  const rubbish = "not a database ".repeat(500);
  writeFileSync(path, rubbish);
  expect(() => new History(path)).toThrow(/history\.sqlite cannot be used: the file is damaged/);
  expect(readFileSync(path, "utf8")).toBe(rubbish);
});

test("a store from a newer version is refused", () => {
  const path = storePath();
  openSqlite(path).exec("pragma user_version = 999").close();
  expect(() => new History(path)).toThrow(/a newer Daglens wrote it/);
});

test("a full disk is named, and what was stored stays", () => {
  const history = new History(storePath());
  const id = addRun(history, 1, [{ type: "printed", text: "kept" }]);
  history.database.all("pragma max_page_count = 1");
  const flood: RunEvent = { type: "printed", text: "x".repeat(1e6) };
  expect(() => addRun(history, 2, [flood])).toThrow(/disk is full.*free space/);
  expect(history.runs.events(id, 0)).toMatchObject([{ text: "kept" }]);
});
