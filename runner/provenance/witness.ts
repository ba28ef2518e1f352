/**
 * Notes what one run's materializations were built from. They are stored with no code key, so that
 * the run waits for nothing, and get that of the captured files a moment later.
 */
import { randomUUID } from "node:crypto";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { codeKeyOfSubject } from "../../common/model/code-key.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { StepKey } from "../../common/model/run-event.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { opName, topOp, type Step } from "../../common/model/step.ts";
import type { HeldFiles } from "../client/stamps.ts";
import type { Plan } from "../python/contract/runs.ts";
import type { PlanStep } from "../scheduler/plan.ts";
import type { Basis, BuiltConfig } from "../store/basis-table.ts";
import type { OpenBuilds } from "../store/build-table.ts";
import type { BuildSources } from "../store/change.ts";
import type { History } from "../store/history.ts";
import type { Capture } from "./capture.ts";
import { concernOf, configHash, hashOfConfigs, type ReadConfig } from "./config-hash.ts";
import type { Analysed, KeySource } from "./key-source.ts";
import { keyUnlessDoubted, settle } from "./settle.ts";

export interface Witnessed {
  history: History;
  capture: Capture;
  spec: RunSpec;
  plan: Plan;
  graph: Promise<Graph>;
  /** The steps whose outputs come from an earlier run. */
  reused: StepKey[];
  /** The run has the config of an earlier one, and its files say something else by now. */
  isPinned?: boolean;
}

export interface WitnessServices {
  keys: KeySource;
  /** Each config file or glob of the run, parsed. */
  configs: [pattern: string, configs: ReturnType<ReadConfig>][];
  hold(capture: Capture): HeldFiles;
  /** It has builds that wait for a key. */
  wantsSettling(witness: Witness): void;
}

/** Builds, and the files that had changed by the time they were made. */
interface Batch {
  builds: OpenBuilds[];
  changed: string[];
}

interface Analysis {
  analysed?: Analysed;
  /** A file that was deleted before it, and so is in no key. */
  lost?: string;
}

// Looking at every file after each step would slow a run of a large project.
const pausePerCheckTime = 20;

export class Witness implements BuildSources {
  readonly history: History;
  readonly token = randomUUID();
  private readonly run: Witnessed;
  private readonly services: WitnessServices;
  private readonly planned: Map<string, PlanStep>;
  private readonly partlyReused: Set<string>;
  private readonly readTimes = new Map<string, number>();
  private readonly unchecked = new Map<AssetKey, number>();
  private batches: Batch[] = [];
  private checks = 0;
  private checkTimer?: NodeJS.Timeout;
  private pauseMs = 0;
  private analysis?: Promise<Analysis>;

  constructor(run: Witnessed, services: WitnessServices) {
    this.history = run.history;
    this.run = run;
    this.services = services;
    this.planned = new Map(run.plan.steps.map((step) => [opName(step.key), step]));
    this.partlyReused = new Set(run.reused.map(topOp));
  }

  /** A graph's first op may begin before the run has built what a later one reads. */
  noteStep({ key, state, launchedAt, startedAt }: Step): void {
    const at = launchedAt ?? startedAt;
    if (state !== "running" || at === undefined) return;
    const op = topOp(key);
    const inputs = op === key ? [] : (this.planned.get(opName(key))?.inputs ?? []);
    const sources = inputs.flatMap((input) => ("sources" in input ? input.sources : []));
    const readsInputs = op === key || sources.some(({ step }) => topOp(step) !== op);
    if (readsInputs || !this.readTimes.has(op)) this.readTimes.set(op, at);
  }

  sourceOf(asset: AssetKey, step: StepKey): { readAt?: number; basis: number } {
    const basis = this.unchecked.get(asset) ?? this.history.bases.add(this.basisOf(asset, step));
    if (!this.partlyReused.has(topOp(step))) {
      this.unchecked.set(asset, basis);
      this.checkTimer ??= setTimeout(() => this.check(), this.pauseMs);
      this.services.wantsSettling(this);
    }
    return { readAt: this.readTimes.get(topOp(step)), basis };
  }

  /** Notes which files have changed so far. A later edit says nothing of the builds up to now. */
  check(): void {
    clearTimeout(this.checkTimer);
    this.checkTimer = undefined;
    if (this.unchecked.size === 0) return;
    this.services.hold(this.run.capture);
    const from = performance.now();
    const builds = [...this.unchecked].map(([asset, basis]) => ({ asset, basis }));
    this.batches.push({ builds, changed: this.run.capture.changed() });
    this.pauseMs = (performance.now() - from) * pausePerCheckTime;
    this.unchecked.clear();
    this.checks += 1;
  }

  async settle(): Promise<void> {
    const { history, capture, spec } = this.run;
    this.check();
    const batches = this.batches.splice(0);
    // In a quick round of edits and runs, only the last needs an analysis.
    const isLatest = ({ basis }: OpenBuilds): boolean => history.builds.hasBasis(basis);
    if (!batches.some(({ builds }) => builds.some(isLatest))) {
      for (const { basis } of batches.flatMap(({ builds }) => builds)) history.bases.remove(basis);
      return;
    }
    const [{ analysed, lost: file }, graph] = await Promise.all([
      (this.analysis ??= this.analyse()),
      this.run.graph.catch(() => undefined),
    ]);
    const assets = new Map(graph?.assets.map((asset) => [asset.key, asset]));
    const misread = analysed ? capture.misread(analysed.stamps) : [];
    history.transaction(() => {
      for (const { builds, changed } of batches) {
        const doubted = new Set([...changed, ...misread]);
        for (const open of builds) {
          const key = file === undefined && analysed && codeKeyOfSubject(analysed.keys, open.asset);
          const code = key
            ? keyUnlessDoubted(history, spec.location.root, key, doubted)
            : ({ state: "doubted", file } as const);
          settle(history, open, code, assets.get(open.asset));
        }
      }
    });
  }

  private async analyse(): Promise<Analysis> {
    const { capture, spec } = this.run;
    const analysed = await this.services.keys.read(spec.location, this.services.hold(capture));
    return { analysed, lost: capture.lost() };
  }

  private basisOf(asset: AssetKey, key: StepKey): Basis {
    const [op, step] = [topOp(key), this.planned.get(opName(key))];
    const token = `${this.token} ${this.checks} ${asset}`;
    // Some of its ops ran in an earlier run, whose code may have been other.
    const code = this.partlyReused.has(op)
      ? ({ state: "doubted" } as const)
      : ({ state: "awaited", since: this.run.capture.at, token } as const);
    return { code, op, config: step && this.configOf(step), loads: step?.loads };
  }

  private configOf(step: PlanStep): BuiltConfig | undefined {
    const { plan, isPinned } = this.run;
    const files = this.services.configs.map(([pattern, configs = []]): [string, string] => {
      const said = hashOfConfigs(configs, concernOf(step)) ?? "";
      return [pattern, isPinned ? "other" : said];
    });
    const hash = configHash(plan, step);
    return files.length > 0
      ? { hash, resources: step.resources, files }
      : hash
        ? { hash }
        : undefined;
  }
}
