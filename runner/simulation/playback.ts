/** Moves the pretend clock from each thing that happens to the next. */
import type { Graph } from "../../common/model/graph.ts";
import { partitionTags } from "../../common/model/partitions.ts";
import type { RunRequest } from "../../common/model/trigger.ts";
import type { PendingWork } from "../../common/protocol/automation.ts";
import { workOf } from "../automation/pending-work.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { Player } from "./players.ts";
import { traceOf, type Launch, type PretendRuns } from "./pretend-runs.ts";
import { TickBudget, type Span } from "./tick-budget.ts";

export interface Stage {
  definitions: LoadedDefinitions;
  graph: Graph;
  span: Span;
  /** Schedules come first, so that a sensor that ticks at the same time sees their runs. */
  players: Player[];
  runs: PretendRuns;
  /** The runs that no trigger asks for, in order of time. */
  byHand: (Launch & { at: number })[];
}

// An asset that is asked for this often, with no cause from outside, will go on at that pace.
const endlessRepeats = 10;

export class Playback {
  private readonly stage: Stage;
  private readonly budget: TickBudget;
  private scheduledLeft: number;
  private readonly repeats = new Map<string, { count: number; since: number; spent: number }>();

  constructor(stage: Stage) {
    this.stage = stage;
    this.budget = new TickBudget(stage.span);
    const schedules = stage.players.filter(({ shown }) => shown.kind === "schedule");
    this.scheduledLeft = schedules.reduce((sum, { leastTicks }) => sum + leastTicks, 0);
  }

  /** Answers with the number of ticks. */
  async play(): Promise<number> {
    const { players, runs, byHand, span } = this.stage;
    this.budget.foresee(players.map(({ shown, leastTicks }) => [shown.name, leastTicks]));
    for (;;) {
      const times = players.map((player) => player.next());
      const at = Math.min(runs.nextEnd, byHand[0]?.at ?? Infinity, ...times);
      if (at > span.until) return this.budget.spent;
      await this.endRuns(at);
      for (const launch of byHand.splice(0, byHand.findLastIndex((each) => each.at <= at) + 1)) {
        this.launch(at, launch);
      }
      for (const player of players) if (player.next() <= at) await this.tick(at, player);
    }
  }

  private async endRuns(at: number): Promise<void> {
    const { definitions, runs, players } = this.stage;
    const ended = runs.end(at);
    // A run's events come before the tick that its end prompts.
    if (ended.length > 0) await definitions.call("setPretendClock", { time: at - 1 });
    for (const live of ended) {
      await definitions.call("recordPretendRun", traceOf(live));
      const byCondition = live.cause.kind === "sensor";
      if (this.stir(at, live.work) && !byCondition) this.repeats.clear();
      for (const { pace } of players) pace?.runEnded(at, { byCondition });
    }
  }

  private async tick(at: number, player: Player): Promise<void> {
    const { kind, name } = player.shown;
    if (kind === "schedule") this.budget.foreseeScheduled(this.scheduledLeft--);
    this.budget.spend(name, at);
    const { requests, changed } = await player.tick(at, this.stage.runs.pending);
    if (changed) for (const { pace } of this.stage.players) pace?.stir(at);
    for (const request of requests) {
      const { selection, cells, tags } = request;
      const work = await this.workFor(request);
      // Dagster names the jobs that it makes up with two underscores.
      const job = selection.name?.startsWith("__") ? undefined : selection.name;
      this.launch(at, { cause: { kind, name }, job, work, tags, isBackfill: cells !== undefined });
      if (player.pace && work[0]) this.noteRepeat(at, player, work[0]);
    }
  }

  private async workFor(request: RunRequest): Promise<PendingWork[]> {
    const { definitions, graph } = this.stage;
    const work = workOf(request, graph);
    const [, first, last] = partitionTags.map((tag) => request.tags[tag]);
    if (first === undefined || last === undefined) return work;
    const { selection } = request;
    const partitions = await definitions.call("keysInRange", { selection, first, last });
    return work.map((each) => ({ ...each, partitions }));
  }

  private launch(at: number, launch: Launch): void {
    this.stage.runs.launch(at, launch);
    this.stir(at, launch.work);
  }

  /** Tells the sensors that watch any of the work. False if there are none. */
  private stir(at: number, work: PendingWork[]): boolean {
    const assets = work.map(({ asset }) => asset);
    const watching = this.stage.players.filter(({ pace }) => pace?.watches(assets));
    for (const { pace } of watching) pace?.stir(at);
    return watching.length > 0;
  }

  private noteRepeat(at: number, { pace }: Player, { asset, name, partitions }: PendingWork): void {
    const { spent } = this.budget;
    const id = JSON.stringify([asset, name, partitions]);
    const known = this.repeats.get(id);
    const goesOn = known && pace && pace.calendarAfter(known.since) >= at;
    const streak = goesOn ? known : { count: 0, since: at, spent };
    this.repeats.set(id, streak);
    if (++streak.count < endlessRepeats) return;
    const ticksPerMs = (spent - streak.spent) / (at - streak.since);
    this.budget.foreseeRepeats(asset, ticksPerMs * (this.stage.span.until - at));
  }
}
