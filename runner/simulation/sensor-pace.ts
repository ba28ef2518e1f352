/**
 * Says when a pretend sensor ticks: at those of a real one's ticks that could find anything new.
 * Once a tick asks for nothing and comes out like the one before, so will all that follow, until a
 * run starts or ends, or one of the times in its survey passes.
 */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { RunRequest } from "../../common/model/trigger.ts";
import { EarlyTicks } from "../automation/early-ticks.ts";
import type { Survey } from "../python/contract/simulation.ts";
import { countOver, type Span } from "./tick-budget.ts";

// A custom condition is asked at the first of these steps that gives no more than `maxSamples`.
const sampleMinutes = [1, 5, 15, 60, 6 * 60, 24 * 60];
const maxSamples = 600;
// One finds the change, one finds it over, and one finds nothing new.
const ticksForAChange = 3;

export class SensorPace {
  /** Set if a custom condition is asked less often than it really would be. */
  readonly sampleMs: number | undefined;
  /** How many ticks the calendar alone calls for. */
  readonly leastTicks: number;
  private readonly early = new EarlyTicks();
  private readonly intervalMs: number;
  private readonly survey: Survey;
  private readonly watched: Set<AssetKey>;
  /** From then on, a tick may find something new. */
  private newsAt: number;
  private promptedAt = Infinity;
  private digest?: string;

  /** `tickedAt` is given for a sensor that is ticking, which keeps its rhythm. */
  constructor({ from, until }: Span, survey: Survey, intervalMs: number, tickedAt = -Infinity) {
    this.intervalMs = intervalMs;
    this.survey = survey;
    this.watched = new Set(survey.assets);
    this.newsAt = from - 1;
    this.early.admit(Math.max(tickedAt, from - intervalMs), intervalMs, []);

    const steps = [intervalMs, ...sampleMinutes.map((minutes) => minutes * 60_000)];
    const step = steps.find((ms) => ms >= intervalMs && (until - from) / ms <= maxSamples);
    this.sampleMs = survey.isCustom && step !== intervalMs ? step : undefined;
    const samples = survey.isCustom ? (until - from) / (this.sampleMs ?? intervalMs) : 0;
    const wanted = Math.max(samples, countOver({ from, until }, survey.times) * ticksForAChange);
    this.leastTicks = Math.min(wanted, (until - from) / intervalMs);
  }

  get next(): number {
    return Math.min(this.promptedAt, this.regularAfter(this.newsAt));
  }

  /** The first time of its survey that a tick at `at` has not put behind it. */
  calendarAfter(at: number): number {
    return this.survey.times.find((time) => time >= at) ?? Infinity;
  }

  watches(assets: AssetKey[]): boolean {
    return this.survey.isCustom || assets.some((asset) => this.watched.has(asset));
  }

  /** Its next regular tick will find something. */
  stir(at: number): void {
    this.newsAt = Math.min(this.newsAt, at);
  }

  /** The end of any run prompts a real sensor. */
  runEnded(at: number, { byCondition }: { byCondition: boolean }): void {
    if (this.newsAt > at) return;
    if (!byCondition) this.early.forgetRequests();
    this.promptedAt = at;
  }

  /** Whether the tick stands. A tick that fails has no requests, and its error as its digest. */
  ticked(at: number, requests: RunRequest[], digest: string, deadline = Infinity): boolean {
    const passedOver = this.regularAfter(at) - this.intervalMs;
    if (passedOver >= this.early.due) this.early.admit(passedOver, this.intervalMs, []);
    const stands = this.early.admit(at, this.intervalMs, requests);
    const isSettled = requests.length === 0 && digest === this.digest;
    if (stands) this.digest = digest;
    this.promptedAt = Infinity;
    this.newsAt = isSettled ? Math.min(this.calendarAfter(at), this.sampleAfter(at), deadline) : at;
    return stands;
  }

  /** Samples fall on round times, as the times that people write into conditions do. */
  private sampleAfter(at: number): number {
    if (!this.survey.isCustom) return Infinity;
    return this.sampleMs ? Math.ceil(at / this.sampleMs) * this.sampleMs : at;
  }

  private regularAfter(time: number): number {
    const { due } = this.early;
    if (time < due) return due;
    return due + (Math.floor((time - due) / this.intervalMs) + 1) * this.intervalMs;
  }
}
