/** After `daglens migrate --write`, a case must do in current Dagster what it did in 0.11. */
import { spawn } from "node:child_process";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, expect, test } from "vitest";
import { caseFolders, readCase } from "../runner/cases.ts";
import { project, sharedProject } from "../support/fixtures.ts";

const needHandWork = [
  "lineage-from-io-manager",
  "lineage-from-output-definitions",
  "partition-set-and-schedule",
];

const { python, env } = sharedProject({
  // Capturing logs starts helper processes for each run.
  "../dagster/dagster.yaml": `
telemetry:
  enabled: false
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
`,
});
const dagster = spawn(python, [join(import.meta.dirname, "execute_jobs.py")], {
  env,
  stdio: ["pipe", "pipe", "inherit"],
});
const answers = createInterface({ input: dagster.stdout })[Symbol.asyncIterator]();
afterAll(() => void dagster.stdin.end());

/** The arguments of `dagster job execute` that stand for a case's command. */
function forJob([, ...words]: string[]) {
  const flags = words.flatMap((flag, n) => (n % 2 === 0 ? [[flag, words[n + 1]!]] : []));
  const value = (name: string) => flags.find(([flag]) => flag === name)?.[1];
  const job = [value("-p"), value("--mode") ?? value("--preset") ?? []].flat().join("_");
  const others = flags.filter(([flag]) => !["-p", "--mode", "--preset"].includes(flag!));
  return ["-j", job, ...others.flat().map((word) => word.replace("--solid-", "--op-"))];
}

for (const folder of caseFolders("solids")) {
  test(basename(folder), async () => {
    const copy = project({});
    cpSync(folder, copy.root, { recursive: true });
    const migration = await copy.daglens("migrate", "--write");
    const isListed = needHandWork.includes(basename(folder));
    expect(migration.code, migration.output).toBe(isListed ? 1 : 0);
    if (isListed) return expect(migration.output).toMatch(/hand work:\ndefinitions\.py:\d+:\d+: /);

    const { commands, expected } = readCase(folder);
    const results = [];
    for (const words of commands) {
      dagster.stdin.write(`${JSON.stringify([copy.root, forJob(words)])}\n`);
      results.push(JSON.parse((await answers.next()).value));
    }
    expect(
      {
        exit: results.map(({ exit }) => exit),
        runs: results.flatMap(({ runs }) => runs),
        out: copy.notes().sort(),
      },
      results.map(({ output }) => output).join("\n"),
    ).toEqual({
      exit: expected.exit,
      runs: expected.runs.map(({ status, steps }: Record<string, unknown>) => ({ status, steps })),
      out: expected.out ?? [],
    });
  });
}

test("at least two thirds of the cases need no hand work", () => {
  expect(needHandWork.length).toBeLessThanOrEqual(caseFolders("solids").length / 3);
});
