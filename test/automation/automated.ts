/** Drives the schedules and sensors of a project, in a real runner whose clock the test sets. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { describeTick } from "../../common/model/trigger-words.ts";
import type { TriggerKind } from "../../common/model/trigger.ts";
import type { MissedChoice, TestSetting } from "../../common/protocol/automation.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import type { Project } from "../support/project.ts";

export class Automated {
  readonly project: Project;
  now = 0;
  private readonly clockFile: string;

  constructor(project: Project) {
    this.project = project;
    this.clockFile = join(project.scratch, "clock");
    this.setClock("2025-01-01T00:00Z");
  }

  setClock(time: string | number) {
    this.now = new Date(time).getTime();
    writeFileSync(`${this.clockFile}.new`, String(this.now));
    renameSync(`${this.clockFile}.new`, this.clockFile);
  }

  /** Starts the runner. The project's own client then keeps it alive, but does not attend. */
  async startRunner() {
    const { root, dataFolder } = this.project;
    mkdirSync(dataFolder, { recursive: true });
    const clock = join(import.meta.dirname, "held-clock.js");
    const runner = spawn(
      process.execPath,
      ["--import", clock, join(checkout, "dist", "runner.js"), root, dataFolder],
      {
        cwd: dataFolder,
        env: { CLOCK_FILE: this.clockFile },
        stdio: ["ignore", "pipe", "inherit"],
      },
    );
    await once(runner.stdout, "data");
    await this.project.runner();
  }

  async openWindow() {
    const window = await this.project.connect();
    await window.calls.attend();
    return window;
  }

  async resume() {
    return valueOf(await (await this.project.runner()).calls.resumeTriggers(this.project.site));
  }

  schedule(name: string) {
    return new Handle(this, "schedule", name);
  }

  sensor(name: string) {
    return new Handle(this, "sensor", name);
  }
}

class Handle {
  readonly trigger;
  private readonly owner: Automated;

  constructor(owner: Automated, kind: TriggerKind, name: string) {
    this.owner = owner;
    this.trigger = { location: owner.project.location, kind, name };
  }

  async start() {
    return valueOf(await (await this.calls()).startTrigger(this.request()));
  }

  async stop() {
    await (await this.calls()).stopTrigger(this.trigger);
  }

  async test(setting: TestSetting = {}) {
    return valueOf(await (await this.calls()).testTick({ ...this.request(), ...setting }));
  }

  async settleMissed(run: MissedChoice) {
    await (await this.calls()).settleMissed({ trigger: this.trigger, run });
  }

  async status() {
    return (await (await this.calls()).triggers()).find(({ name }) => name === this.trigger.name);
  }

  /** Oldest first. */
  async ticks() {
    return (await (await this.calls()).ticks({ trigger: this.trigger, limit: 100 })).reverse();
  }

  async outcomes() {
    return (await this.ticks()).map((tick) => describeTick(tick));
  }

  /** Moves the clock, and waits until the schedule has dealt with all the times up to there. */
  async reach(time: string | number) {
    this.owner.setClock(time);
    const next = async () => (await this.status())?.timetable?.next[0];
    await expect.poll(next).toBeGreaterThan(this.owner.now);
    await this.runsEnded();
  }

  /** Lets an hour pass, and returns the sensor's tick once its runs have ended. */
  async nextTick() {
    this.owner.setClock(this.owner.now + 3_600_000);
    return this.tickNow();
  }

  async tickNow() {
    await expect.poll(async () => (await this.status())?.lastTick?.at).toBe(this.owner.now);
    await this.runsEnded();
    return (await this.ticks()).at(-1)!;
  }

  async runsEnded() {
    await expect.poll(async () => (await this.status())?.waitingRuns).toBe(0);
    const runs = (await this.ticks()).flatMap(({ requests }) =>
      requests.flatMap(({ run }) => run ?? []),
    );
    return Promise.all(runs.map((run) => this.owner.project.ended(run)));
  }

  private request() {
    return { runtime: this.owner.project.runtime, trigger: this.trigger };
  }

  private async calls() {
    return (await this.owner.project.runner()).calls;
  }
}
