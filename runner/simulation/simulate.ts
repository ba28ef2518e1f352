/** Sets a simulation up from the present state. It only reads the history and the instance. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Graph } from "../../common/model/graph.ts";
import { orUnpartitioned } from "../../common/model/partitions.ts";
import { toTheMinute } from "../../common/model/simulation-words.ts";
import type { Scenario, Simulation, Supposition } from "../../common/model/simulation.ts";
import type { Trigger } from "../../common/model/trigger.ts";
import type { PendingWork } from "../../common/protocol/automation.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import { describeTrigger, memoryOf } from "../automation/evaluate.ts";
import type { Tickers } from "../automation/tickers.ts";
import type { Context, Project } from "../project/project.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import { TriggerStore } from "../store/trigger-store.ts";
import { within } from "../within.ts";
import { Playback, type Stage } from "./playback.ts";
import { schedulePlayer, sensorPlayer, type Player, type Present } from "./players.ts";
import { PretendRuns } from "./pretend-runs.ts";
import type { Span } from "./tick-budget.ts";

const maxMinutes = 10;

interface Setting extends Site {
  scenario: Scenario;
  span: Span;
  folder: string;
  tickers: Tickers;
  definitions: LoadedDefinitions;
  graph: Graph;
  instance: Context;
}

export async function simulate(
  project: Project,
  tickers: Tickers,
  request: Site & { scenario: Scenario },
): Promise<Simulation> {
  const from = Date.now();
  const span = { from, until: from + request.scenario.hours * 3_600_000 };
  const folder = await mkdtemp(join(tmpdir(), "daglens-simulation-"));
  try {
    return await project.withDefinitions(request, async (definitions, graph, instance) => {
      const played = play({ ...request, span, folder, tickers, definitions, graph, instance });
      if (await within(maxMinutes * 60_000, played)) return played;
      throw refusal("simulation-too-slow", { minutes: maxMinutes });
    });
  } finally {
    // On Windows the files stay locked until the worker has gone.
    await rm(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

async function play(setting: Setting): Promise<Simulation> {
  const { definitions, graph, instance, scenario, span, folder } = setting;
  const { tickers, runtime, location } = setting;
  if (instance.python.dagsterVersion.startsWith("0.")) throw refusal("too-old-to-simulate");
  const triggers = await presentTriggers(setting);
  const { pending, neighbours, notices } = await tickers.surroundings(instance, {
    runtime,
    location,
  });
  const theirs = await definitions.call("beginSimulation", { folder, time: span.from, neighbours });

  const runs = new PretendRuns(graph, scenario.runMinutes * 60_000);
  const work: PendingWork[] = [
    ...pending,
    ...theirs.map((each) => ({ ...each, inBackfill: false })),
  ];
  const byHand: Stage["byHand"] =
    work.length > 0 ? [{ at: span.from, cause: { kind: "under-way" }, work }] : [];
  for (const supposition of scenario.suppositions) {
    byHand.push(await suppose(setting, runs, supposition));
  }
  byHand.sort((a, b) => a.at - b.at);

  const players: Player[] = [];
  for (const present of triggers.filter(({ shown }) => shown.role === "played")) {
    const playerOf = present.shown.kind === "schedule" ? schedulePlayer : sensorPlayer;
    players.push(await playerOf(definitions, present, span));
  }
  const stage = { definitions, graph, span, players, runs, byHand };
  const ticks = await new Playback(stage).play();
  return { ...span, ticks, triggers: triggers.map(({ shown }) => shown), runs: runs.all, notices };
}

function presentTriggers(setting: Setting): Promise<Present[]> {
  const { definitions, graph, instance, location, tickers, span } = setting;
  const { onlyOn = false, without = [] } = setting.scenario;
  const triggers = [
    ...graph.schedules.map(({ name }): Trigger => ({ location, kind: "schedule", name })),
    ...graph.sensors.map(({ name }): Trigger => ({ location, kind: "sensor", name })),
  ];
  const choices = triggers.map(({ name }) => name);
  const given = without.find((name) => !choices.includes(name));
  if (given !== undefined) {
    const facts = { kind: "schedule or sensor", name: given };
    throw refusal("unknown-trigger", facts, { given, choices });
  }
  return Promise.all(
    triggers.map(async (trigger): Promise<Present> => {
      const { kind, name } = trigger;
      const store = new TriggerStore(instance.history.database, trigger);
      const facts = await describeTrigger(definitions, trigger, span.from);
      const state = facts.daemon.active ? "on" : tickers.status(store).state;
      const memory = memoryOf(store.record, facts);
      const isLeftOut = without.includes(name) || (onlyOn && state === "off");
      const canBePlayed = kind === "schedule" || facts.forConditions === true;
      const role = isLeftOut ? "left-out" : canBePlayed ? "played" : "unforeseen";
      return { store, facts, memory, shown: { kind, name, state, role } };
    }),
  );
}

async function suppose(
  { definitions, graph, span: { from, until } }: Setting,
  runs: PretendRuns,
  { asset, partition, outcome, when }: Supposition,
): Promise<Stage["byHand"][number]> {
  const known = graph.assets.find(({ key }) => key === asset);
  if (!known) {
    const choices = graph.assets.map(({ key }) => key);
    throw refusal("unknown-asset", { asset }, { given: asset, choices });
  }
  const at = "at" in when ? when.at : from + when.afterMs;
  if (at < from || at > until) {
    const [time = "", first = "", last = ""] = [at, from, until].map(toTheMinute);
    throw refusal("supposition-outside", { asset, time, first, last });
  }
  await definitions.call("setPretendClock", { time: at });
  const partitions = await definitions.call("supposedPartitions", { asset, partition });
  if (outcome === "fails") runs.doom({ asset, partitions }, at);
  const cells = { asset, partitions: orUnpartitioned(partitions), inBackfill: false };
  const checks = known.execution === "external" ? [] : graph.checks;
  const own = checks.flatMap(({ name, ...check }) =>
    check.asset === asset ? { ...cells, name } : [],
  );
  return { at, cause: { kind: "supposition" }, work: [cells, ...own] };
}
