/** However a run is ended, no process is left, and no run stays open here or in Dagster. */
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import type { RunId } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions, states, type Project } from "../support/project.ts";
import { dagsterObserver } from "./observer.ts";

const observe = dagsterObserver();
const lastStatus = async (project: Project) => (await observe(project)).at(-1).status;

const family = definitions(`
  import os, signal, subprocess, time
  @dg.asset
  def parent():
      if os.path.exists("deaf"): signal.signal(signal.SIGINT, signal.SIG_IGN)
      children = [subprocess.Popen(["sleep", "600"], start_new_session=apart) for apart in (False, True)]
      try:
          note(" ".join(str(pid) for pid in [os.getpid(), os.getppid(), *(child.pid for child in children)]))
          time.sleep(600)
      finally: note("cleaned up")
  @dg.asset(deps=[parent])
  def later(): ...`);

function isAlive(pid: number) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

async function startFamily(project: Project) {
  await expect.poll(() => project.notes()).toHaveLength(1);
  const [step, parent, ...children] = project.notes()[0]!.split(" ").map(Number);
  return { step: step!, parent: parent!, living: () => [step!, ...children].filter(isAlive) };
}

describe.for(["auto", "off"])("with DAGLENS_FORK=%s", (fork) => {
  const scratch = sharedProject(family, { env: { DAGLENS_FORK: fork } });
  beforeEach(() => scratch.remove("out.txt"));

  test("Ctrl-C interrupts the step, ends its tree, and only then records the cancellation", async () => {
    await scratch.runner();
    const terminal = scratch.start(["materialize", "--select", "*"]);
    const { living } = await startFamily(scratch);
    terminal.child.kill("SIGINT");
    expect(await terminal.exit).toBe(1);
    expect(living()).toEqual([]);
    expect(terminal.output).toMatch(/- parent canceled\n- later canceled\nRun \w+ canceled/);
    expect([scratch.notes()[1], await lastStatus(scratch)]).toEqual(["cleaned up", "CANCELED"]);
  });

  test("a killed runner takes its steps along, and its run is failed in both stores", async () => {
    const run = await scratch.launch("*");
    await startFamily(scratch);
    const { pid, closed } = await scratch.runner();
    process.kill(pid, "SIGKILL");
    await closed;
    await expect.poll(() => scratch.processes()).toEqual([]);
    expect(await lastStatus(scratch)).toBe("FAILURE");
    expect(states(await scratch.details(run))).toEqual({ parent: "failed", later: "canceled" });
  });
});

describe("a forked step", () => {
  const scratch = sharedProject(family);
  beforeEach(() => scratch.remove("out.txt", "deaf"));

  test.for(["step", "parent"] as const)(
    "fails, and leaves no child, if its %s process is killed",
    async (victim) => {
      const run = await scratch.launch("*");
      const processes = await startFamily(scratch);
      process.kill(processes[victim], "SIGKILL");
      expect(states(await scratch.ended(run))).toEqual({ parent: "failed", later: "abandoned" });
      expect([processes.living(), await lastStatus(scratch)]).toEqual([[], "FAILURE"]);
    },
  );

  test("is ended by Terminate in Dagster's UI, even if it ignores the interrupt", async () => {
    scratch.write({ deaf: "" });
    const run = await scratch.launch("*");
    const { living } = await startFamily(scratch);
    await scratch.script(`
      import dagster
      instance = dagster.DagsterInstance.get()
      instance.report_run_canceling(instance.get_run_by_id("${run}"))`);
    expect((await scratch.ended(run)).summary.state).toBe("canceled");
    expect([living(), await lastStatus(scratch)]).toEqual([[], "CANCELED"]);
  });
});

describe("after kills at random points", () => {
  const scratch = sharedProject(
    definitions(`
      import json
      @dg.op(out=dg.DynamicOut())
      def split():
          for n in range(5): yield dg.DynamicOutput(n, mapping_key=str(n))
      @dg.op
      def square(n): return n * n
      @dg.op
      def offset(): return 100
      @dg.op
      def total(squares, offset):
          with open("result.json", "w") as file: json.dump([offset + n for n in squares], file)
      @dg.job
      def squares(): total(split().map(square).collect(), offset())`),
  );
  const kill = fc.record({
    afterEvents: fc.integer({ min: 4, max: 70 }),
    victim: fc.nat(),
    runner: fc.nat(3),
  });

  async function killDuring(
    run: RunId,
    { afterEvents, victim, runner }: { afterEvents: number; victim: number; runner: number },
  ) {
    const { pid, closed } = await scratch.runner();
    const reached = async () =>
      (await scratch.events(run)).length >= afterEvents ||
      (await scratch.details(run)).summary.endedAt !== undefined;
    await expect.poll(reached, { interval: 10 }).toBe(true);
    const workers = scratch.processes().filter((each) => each !== pid);
    const target = runner === 0 ? pid : workers[victim % workers.length]!;
    try {
      process.kill(target, "SIGKILL");
    } catch {
      // That process has just ended by itself.
    }
    await expect.poll(() => scratch.processes(), { interval: 10 }).not.toContain(target);
    if (runner === 0) await closed;
  }

  test("re-execution ends with the whole, right result", async () => {
    let interrupted = 0;
    for (const kills of await fc.sample(fc.array(kill, { minLength: 2, maxLength: 2 }), {
      seed: 4,
      numRuns: 5,
    })) {
      scratch.remove("result.json");
      let run = await scratch.launch();
      for (const next of kills) {
        await killDuring(run, next);
        if (states(await scratch.ended(run)).total === "succeeded") break;
        interrupted += 1;
        const { calls } = await scratch.runner();
        run = valueOf(
          await calls.reexecute({ runtime: scratch.runtime, run, from: { kind: "failure" } }),
        );
      }
      expect(states(await scratch.ended(run)).total).toBe("succeeded");
      expect(scratch.read("result.json")).toBe("[100, 101, 104, 109, 116]");
    }
    expect(interrupted).toBeGreaterThan(0);
    await scratch.stopRunner();
    const open = async () =>
      (await observe(scratch)).filter(({ status }) => !/SUCCESS|FAILURE/.test(status));
    await expect.poll(open).toEqual([]);
    await expect.poll(() => scratch.processes()).toEqual([]);
  });
});
