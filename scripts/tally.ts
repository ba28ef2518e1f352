/** Runs checks, and counts what passed and what failed. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";

interface Counts {
  passed: number;
  failed: number;
  /** The tests that passed only at a second try. */
  retried?: string[];
}

export interface Check {
  name: string;
  command: string[];
  /** Without one, the whole command counts as one test. */
  report?: { file: string; count(json: unknown): Counts };
}

export class Tally {
  private passed = 0;
  private failed = 0;
  private readonly failures: string[] = [];
  private readonly retried: string[] = [];

  /** One after another, whatever becomes of each. */
  async run(...checks: Check[]): Promise<void> {
    for (const check of checks) await this.runOne(check);
  }

  /** Prints the closing line, and sets the exit code. */
  finish(): void {
    for (const test of this.retried) console.log(`\nPassed only when retried: ${test}`);
    if (this.failed > 0) console.log(`\nFailed: ${this.failures.join(", ")}`);
    console.log(`\n${this.passed} passed, ${this.failed} failed`);
    process.exitCode = this.failed > 0 ? 1 : 0;
  }

  private async runOne({ name, command: [program = "", ...args], report }: Check): Promise<void> {
    if (report) rmSync(report.file, { force: true });
    const start = performance.now();
    const [code] = (await once(spawn(program, args, { stdio: "inherit" }), "exit")) as [unknown];
    const seconds = Math.round((performance.now() - start) / 1000);
    console.log(`== ${name} ${code === 0 ? "passed" : "FAILED"} in ${seconds} s`);

    const counted =
      report && existsSync(report.file)
        ? report.count(JSON.parse(readFileSync(report.file, "utf8")))
        : undefined;
    this.passed += counted?.passed ?? Number(code === 0);
    this.retried.push(...(counted?.retried ?? []));
    if (code === 0) return;
    // A suite can fail with no failed test, as when a file does not load.
    this.failed += Math.max(1, counted?.failed ?? 0);
    this.failures.push(name);
  }
}
