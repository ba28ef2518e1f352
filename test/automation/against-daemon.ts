/**
 * Seeded random graphs, conditions and histories, over two code locations. Before each tick of
 * Dagster's own daemon, Daglens is asked what it would request from that daemon's cursor.
 */
import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import type { RunRequest, Tick } from "../../common/model/trigger.ts";
import { project as newProject } from "../support/fixtures.ts";

const simple = fc.constantFrom(
  "When.eager()",
  "When.eager().without(When.in_latest_time_window())",
  "When.on_missing()",
  "When.missing()",
  "When.in_progress()",
  "When.execution_failed()",
  "When.newly_requested()",
  "When.any_deps_updated()",
  "When.any_deps_missing()",
  "When.any_deps_in_progress()",
  "When.all_deps_match(When.newly_updated().since(When.execution_failed()))",
);
const condition = fc.oneof(
  simple,
  fc.tuple(simple, fc.constantFrom("&", "|", "& ~"), simple).map((parts) => `(${parts.join(" ")})`),
  simple.map((inner) => `${inner}.newly_true()`),
);

const node = fc.record({
  parents: fc.uniqueArray(fc.integer({ min: 1, max: 4 }), { maxLength: 2 }),
  isPartitioned: fc.boolean(),
  condition,
  check: fc.option(fc.constant("When.any_deps_match(When.newly_updated())"), { freq: 2 }),
});
const graph = fc.record({
  partitions: fc.constantFrom("letters", "days"),
  nodes: fc.array(node, { minLength: 6, maxLength: 6 }),
});

// The first assets of each graph lie in another location.
const upperCount = 2;

async function filesOf(seed: number, count: number) {
  const head = `import dagster as dg
When = dg.AutomationCondition
letters = dg.StaticPartitionsDefinition(["a", "b"])
days = dg.DailyPartitionsDefinition("2025-01-01", end_date="2025-01-04")
assets, checks = [], []`;
  const [upper, lower] = [[head], [head]];
  const graphs = await fc.sample(graph, { seed, numRuns: count });
  for (const [number, { partitions, nodes }] of graphs.entries()) {
    for (const [index, { parents, isPartitioned, condition, check }] of nodes.entries()) {
      const name = (at: number) => `"g${number}_${at}"`;
      const deps = parents.filter((back) => back <= index).map((back) => name(index - back));
      const lines = index < upperCount ? upper : lower;
      const options = `deps=[${deps.join()}], partitions_def=${isPartitioned ? partitions : "None"}`;
      const automation = index < upperCount ? "None" : condition;
      lines.push(
        `assets += [dg.asset(name=${name(index)}, ${options}, automation_condition=${automation})(lambda: None)]`,
      );
      if (check && !isPartitioned && index >= upperCount)
        lines.push(
          `checks += [dg.asset_check(asset=${name(index)}, name="fine", automation_condition=${check})(lambda: None)]`,
        );
    }
  }
  const sensor = `dg.AutomationConditionSensorDefinition("conditions", target="*", minimum_interval_seconds=1)`;
  return {
    "upper.py": `${upper.join("\n")}\ndefs = dg.Definitions(assets=assets)`,
    "lower.py": `${lower.join("\n")}\ndefs = dg.Definitions(assets=assets, asset_checks=checks, sensors=[${sensor}])`,
    "workspace.yaml": `load_from:
- python_file: {relative_path: upper.py, location_name: upper}
- python_file: {relative_path: lower.py, location_name: lower}`,
    "../dagster/dagster.yaml": `telemetry: {enabled: false}
run_coordinator: {module: dagster.core.run_coordinator, class: QueuedRunCoordinator}`,
  };
}

function linesOf({ selection, partition = "", cells }: RunRequest): string[] {
  if (cells) {
    return cells.flatMap(({ asset, partitions }) =>
      (partitions.length > 0 ? partitions : [""]).map((key) => `backfill ${asset} ${key}`),
    );
  }
  const checks = (selection.checks ?? []).map(({ asset, name }) => `${asset}:${name}`);
  return [`run ${[...(selection.assets ?? []), ...checks].sort().join()} ${partition}`];
}

export function testAgainstDaemon({ environment = "current", seed = 1, graphs = 8, ticks = 5 }) {
  test(`on ${environment} with seed ${seed}, the requests are the daemon's`, async () => {
    const project = newProject(await filesOf(seed, graphs), { environment });
    const script = join(import.meta.dirname, "daemon_world.py");
    const world = spawn(project.python, [script, String(seed)], {
      cwd: project.root,
      env: project.env,
    });
    onTestFinished(() => void world.stdin.end());
    let errors = "";
    world.stderr.on("data", (chunk) => (errors += String(chunk)));
    const answers = createInterface({ input: world.stdout })[Symbol.asyncIterator]();
    const ask = async (command: "happen" | "tick") => {
      world.stdin.write(`${command}\n`);
      for (let line = await answers.next(); !line.done; line = await answers.next()) {
        if (line.value.startsWith("answer ")) return JSON.parse(line.value.slice(7)) as string[];
      }
      throw new Error(errors);
    };
    await project.keepRunner();

    const kinds = new Set<string>();
    for (let count = 0; count < ticks; count++) {
      await ask("happen");
      const { output } = await project.daglens(
        "sensor",
        "test",
        "conditions",
        "-l",
        "lower",
        "--json",
      );
      const ours = (JSON.parse(output) as Tick).requests.flatMap(linesOf);
      expect(ours.sort(), `tick ${count}`).toEqual((await ask("tick")).sort());
      for (const line of ours) kinds.add(line.split(" ")[0]!);
    }
    expect([...kinds].sort()).toEqual(["backfill", "run"]);
  });
}
