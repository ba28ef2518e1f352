import { expect, test } from "vitest";
import type { AssetStatus } from "../../../common/model/asset-status.ts";
import { filesOf } from "../../testing/graphs.ts";
import { marked } from "../../testing/markers.ts";
import { root, workspaceOf } from "../../testing/workspace.ts";
import { Statuses } from "../core/statuses.ts";
import { hoverAt } from "../hover.ts";
import { lensesIn } from "./lenses.ts";

const file = `${root}/definitions.py`;

const status = {
  key: "orders",
  attempt: { state: "succeeded", run: "r", step: "orders", at: 0, partition: "2025-12-30" },
  latest: { at: 0, metadata: { rows_loaded: { kind: "number", value: 49 } } },
  checks: [{ name: "positive", passed: false, severity: "error", at: 0, metadata: {} }],
  partitions: { total: 60, materialized: 31, stretches: [] },
  outdated: {
    reason: "code",
    root,
    changes: [{ change: "edited", part: { file: "rates.py", name: "to_euro", line: 6 } }],
  },
} as unknown as AssetStatus;

const statuses = new Statuses();
statuses.replace(root, [status]);

/** Each row of lenses, under the line that it sits on. */
async function rows(source: string, canRun = true) {
  const workspace = await workspaceOf(filesOf(source));
  const lines = workspace.text(file)!.split("\n");
  const found: Record<string, string> = {};
  for (const { range, command } of lensesIn(workspace, statuses, { canRun }, file)) {
    const line = lines[range.start.line]!.trim();
    found[line] = [found[line], command!.title.replace(/^\$\(.*?\) /, "")]
      .filter(Boolean)
      .join(" | ");
  }
  return found;
}

const orders = '@dg.asset(partitions_def=dg.DailyPartitionsDefinition("2025-11-01"))';

test("failed partitions, and a verdict that is old, show in the row", async () => {
  const stretches = [{ state: "failed", length: 2 }];
  const checks = [{ ...status.checks[0], passed: true, old: true }];
  const changed = { ...status, checks, partitions: { ...status.partitions, stretches } };
  statuses.replace(root, [changed as AssetStatus]);
  const row = (await rows(`${orders}\ndef orders(): ...`))[orders];
  statuses.replace(root, [status]);
  expect(row).toContain("31/60, 2 failed | 49 rows | 1 check passed before the latest build");
});

test("an asset's row has its actions, then its last result", async () => {
  expect(await rows(`${orders}\ndef orders(): ...`)).toEqual({
    [orders]:
      "Materialize 12-30 | Other day… | Debug | Lineage | succeeded | 31/60 | 49 rows | 1 check failed | rates.py: to_euro was edited | Materialize outdated | Materialize and compare",
  });
});

test("lateness shows in the row, and is counted among several assets", async () => {
  const freshness = { state: "overdue", policy: "" } as const;
  statuses.replace(root, [{ ...status, freshness }]);
  const several = '@dg.multi_asset(specs=[dg.AssetSpec("first"), dg.AssetSpec("orders")])';
  const alone = (await rows(`${orders}\ndef orders(): ...`))[orders];
  const among = (await rows(`${several}\ndef both(): ...`))[several];
  statuses.replace(root, [status]);
  expect(alone).toMatch(/\| overdue \|/);
  expect(among).toMatch(/\| 1 overdue$/);
});

test("a failed run of edited code is not said to be edited since", async () => {
  const error = { type: "ValueError", message: "no", frames: [], causes: [] };
  statuses.replace(root, [{ ...status, attempt: { ...status.attempt!, state: "failed", error } }]);
  const row = (await rows(`${orders}\ndef orders(): ...`))[orders];
  statuses.replace(root, [status]);
  expect(row).toMatch(/failed: ValueError: no .* 1 check failed \| Materialize and compare$/);
});

test("an untrusted folder is offered nothing that runs code", async () => {
  expect(await rows("@dg.asset\ndef sales(config): ...", false)).toEqual({
    "@dg.asset": "Lineage",
  });
});

test("every kind of definition has its row", async () => {
  expect(
    await rows(`
    def build(name):
        @dg.asset(name=name)
        def table(): ...
        return table
    @dg.asset
    def forgotten(): ...
    @dg.asset_check(asset="a")
    def positive(): ...
    @dg.op
    def step(): ...
    @dg.job
    def chores(): step()
    @dg.schedule("0 6 * * 1", job=chores)
    def weekly(): ...
    @dg.sensor(job=chores)
    def watch(): ...
    defs = dg.Definitions([build("a"), build("b")], [weekly], [watch], asset_checks=[positive])`),
  ).toEqual({
    "@dg.asset(name=name)": "Materialize… (2 assets) | Lineage",
    "@dg.asset": "Not among the definitions of definitions.py",
    '@dg.asset_check(asset="a")': "Run check | Debug",
    "@dg.op": "Run chores up to here | Debug | Graph",
    "@dg.job": "Run job | With config… | Debug | Graph",
    '@dg.schedule("0 6 * * 1", job=chores)': expect.stringMatching(
      /^Off: turn on \| Test tick \| next .* \| At 06:00, only on Monday \(UTC\) \| Run chores$/,
    ),
    "@dg.sensor(job=chores)": "Off: turn on | Test tick | Ticks | Sensor | Run chores",
  });
});

test("a hover has the description, partitions, neighbours and last result", async () => {
  const { workspace, cursor } = await marked(`
    ${orders}
    def orders(feed):
        """One day of orders. ![pixel](https://example.com)"""
    @dg.asset
    def revenue(ord‸ers): ...`);
  const { value } = hoverAt(workspace, statuses, ...cursor)!.contents as { value: string };
  expect(value.split(/ *\n+/)).toEqual([
    "**Asset** `orders`",
    "One day of orders. ! [pixel](https://example.com)",
    "Partitions: daily from 2025-11-01 (UTC)",
    "Upstream: `feed`",
    "Downstream: `revenue`",
    expect.stringMatching(
      /^Last result: succeeded for 2025-12-30 at .*, 49 rows, 1 check failed, 31 of 60 partitions/,
    ),
    `Outdated: [rates.py: to\\_euro was edited](<file://${root}/rates.py#L7>)`,
  ]);
});

test("a pipeline's row offers its modes and presets, and a solid's a run alone", async () => {
  const pipeline =
    '@dg.pipeline(mode_defs=[dg.ModeDefinition("dev"), dg.ModeDefinition("prod")], preset_defs=[dg.PresetDefinition("full", mode="prod")])';
  const source = `
    @dg.solid
    def fetch(): ...
    ${pipeline}
    def load(): fetch()
  `;
  expect(await rows(source)).toEqual({
    [pipeline]: "Run in dev | Run in prod | Preset full | With config… | Debug | Graph",
    "@dg.solid": "Run load up to here | Run alone… | Debug | Graph",
  });
  const lenses = lensesIn(await workspaceOf(filesOf(source)), statuses, {}, file);
  const selectionOf = (text: string) =>
    lenses.find(({ command }) => command!.title.endsWith(text))!.command!.arguments![0].selection;
  expect(["Run in prod", "Preset full", "up to here", "Run alone…"].map(selectionOf)).toEqual([
    { kind: "job", name: "load", mode: "prod" },
    { kind: "job", name: "load", preset: "full" },
    { kind: "job", name: "load", mode: "dev", ops: ["*fetch"] },
    { kind: "job", name: "fetch", mode: "dev" },
  ]);
});
