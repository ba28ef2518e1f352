/** A scratch Dagster project, driven through the built command line and the real runner. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { openSession, type Session } from "../../app/connection/session.ts";
import { followRun } from "../../app/runs/follow.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { RunDetails, RunId, RunSpec } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { addressFile, projectFolder } from "../../runner/client/project-folder.ts";
import { currentUmask } from "../../runner/client/system.ts";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { testPython } from "../../scripts/setup/python.ts";

export interface Options {
  /** The name of a file in test/environments or its wide folder, without `.txt`. */
  environment?: string;
  /** More lines for the instance's dagster.yaml. */
  instance?: string;
  env?: Record<string, string>;
  /** For the fixtures, to make another kind of project. */
  kind?: typeof Project;
}

export const daglensCommand = join(checkout, "bin", "daglens");

/** For Dagster, dbt and dlt. */
const noTelemetry = {
  DAGSTER_DISABLE_TELEMETRY: "1",
  DO_NOT_TRACK: "1",
  DBT_SEND_ANONYMOUS_USAGE_STATS: "false",
  RUNTIME__DLTHUB_TELEMETRY: "false",
};

/** Windows needs the first, and the wide tests set the last. */
const fromSystem = Object.fromEntries(
  ["SYSTEMROOT", "TEMP", "DAGLENS_FORK"].flatMap((name) =>
    process.env[name] ? [[name, process.env[name]]] : [],
  ),
) as Record<string, string>;

/** A definitions.py that imports Dagster as `dg`, and has `note(line)` to add a line to out.txt. */
export function definitions(body: string) {
  const note = `def note(line):\n    with open("out.txt", "a") as out:\n        out.write(f"{line}\\n")`;
  return { "definitions.py": `import dagster as dg\n${note}\n${dedent(body)}\n` };
}

export function dedent(text: string) {
  const indent = /^\n( *)/.exec(text)?.[1] ?? "";
  return text.replaceAll(`\n${indent}`, "\n").trim();
}

export function states(run: RunDetails) {
  return Object.fromEntries(run.steps.map(({ key, state }) => [key, state]));
}

/** Tests get one from `fixtures.ts`, which also closes it. Benchmarks make their own. */
export class Project {
  readonly scratch = fs.realpathSync.native(fs.mkdtempSync(join(tmpdir(), "daglens-test-")));
  readonly root = join(this.scratch, "project");
  readonly dagsterHome = join(this.scratch, "dagster");
  readonly python: string;
  readonly env: Record<string, string>;
  readonly location: CodeLocation;
  private client?: Promise<Session>;

  constructor(files: Record<string, string>, { environment, instance = "", env }: Options = {}) {
    this.python = testPython(environment);
    this.env = {
      ...fromSystem,
      PATH: [dirname(this.python), dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
      HOME: this.scratch,
      LANG: "C.UTF-8",
      VIRTUAL_ENV: dirname(dirname(this.python)),
      DAGSTER_HOME: this.dagsterHome,
      ...noTelemetry,
      // For root, dlt would keep every project's pipelines in one folder.
      DLT_DATA_DIR: join(this.scratch, "dlt"),
      DAGLENS_HOME: join(this.scratch, "daglens"),
      ...env,
    };
    const target = { kind: "file", path: join(this.root, "definitions.py") } as const;
    this.location = { name: "test", root: this.root, workingDirectory: this.root, target };
    fs.mkdirSync(this.root);
    const settings = `telemetry:\n  enabled: false\n${instance}`;
    this.write({ "../dagster/dagster.yaml": settings, ...files });
  }

  get runtime() {
    return { python: this.python, env: this.env, umask: currentUmask() };
  }

  get site() {
    return { runtime: this.runtime, location: this.location };
  }

  /** Where the runner keeps this project's history. */
  get dataFolder() {
    return projectFolder(this.root, this.env.DAGLENS_HOME);
  }

  write(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(dirname(join(this.root, name)), { recursive: true });
      fs.writeFileSync(join(this.root, name), text);
    }
  }

  edit(file: string, from: string, to: string) {
    if (!this.read(file).includes(from)) throw new Error(`${file} has no "${from}".`);
    this.write({ [file]: this.read(file).replace(from, to) });
  }

  /** Empty if there is no such file. */
  read(file: string) {
    const path = join(this.root, file);
    return fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "";
  }

  remove(...files: string[]) {
    for (const file of files) fs.rmSync(join(this.root, file), { recursive: true, force: true });
  }

  notes() {
    return this.read("out.txt").split(/\r?\n/).filter(Boolean);
  }

  /** Starts `daglens`. `output` has both streams so far, and `exit` the code once it has ended. */
  start(args: string[], env: Record<string, string> = {}) {
    return this.startProgram(process.execPath, [daglensCommand, ...args], env);
  }

  startProgram(program: string, args: string[], env: Record<string, string> = {}) {
    const child = spawn(program, args, { cwd: this.root, env: { ...this.env, ...env } });
    const exit = once(child, "close").then(([code]) => code as number | null);
    const command = { child, exit, output: "" };
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => (command.output += text));
    }
    return command;
  }

  async daglens(...args: string[]) {
    const command = this.start(args);
    return { code: await command.exit, output: command.output };
  }

  async succeed(...args: string[]) {
    const { code, output } = await this.daglens(...args);
    if (code !== 0) throw new Error(output);
  }

  /** Runs Dagster's own command line. */
  async dagster(...args: string[]) {
    const command = this.startProgram(join(dirname(this.python), "dagster"), args);
    return { code: await command.exit, output: command.output };
  }

  /** Runs the project's Python with these arguments, and returns what it prints. */
  async runPython(...args: string[]) {
    const options = { cwd: this.root, env: this.env, maxBuffer: 1e8 };
    return (await promisify(execFile)(this.python, args, options)).stdout.trim();
  }

  script(source: string, ...args: string[]) {
    return this.runPython("-c", dedent(source), ...args);
  }

  /** Connects once, and again if the runner has ended. */
  runner() {
    this.client ??= this.connect().then((client) => {
      void client.closed.then(() => (this.client = undefined));
      return client;
    });
    return this.client;
  }

  /** One connection keeps the runner up between commands, however busy the machine is. */
  async keepRunner() {
    await this.runner();
  }

  async connect() {
    const dist = join(checkout, "dist");
    return valueOf(
      await openSession({ root: this.root, dist, env: this.env, home: this.env.DAGLENS_HOME }),
    );
  }

  /** A string is an asset selection. With no selection, the only job runs. */
  async tryLaunch(what: string | Partial<RunSpec> = {}) {
    const given =
      typeof what === "string" ? { selection: { kind: "query", query: what } as const } : what;
    const spec: RunSpec = { location: this.location, selection: { kind: "job" }, ...given };
    return (await this.runner()).calls.launch({ runtime: this.runtime, spec });
  }

  async launch(what?: string | Partial<RunSpec>) {
    return valueOf(await this.tryLaunch(what));
  }

  async run(what?: string | Partial<RunSpec>) {
    return this.ended(await this.launch(what));
  }

  async details(id: RunId) {
    return (await (await this.runner()).calls.run(id))!;
  }

  async ended(id: RunId) {
    return (await followRun(await this.runner(), id))!;
  }

  async events(run: RunId) {
    const { calls } = await this.runner();
    const events = await calls.events({ run, after: 0 });
    for (let page = events; page.length > 0; events.push(...page)) {
      page = await calls.events({ run, after: events.at(-1)!.id });
    }
    return events;
  }

  /** The living processes that work in this project: runner, workers, and what steps started. */
  processes(folder = this.scratch) {
    return fs.readdirSync("/proc").flatMap((pid) => {
      try {
        return fs.readlinkSync(`/proc/${pid}/cwd`).startsWith(folder) ? Number(pid) : [];
      } catch {
        return [];
      }
    });
  }

  /** Ends the runner, and waits a while for its workers to follow. */
  async stopRunner() {
    if (!fs.existsSync(addressFile(this.dataFolder))) return;
    const { pid } = JSON.parse(fs.readFileSync(addressFile(this.dataFolder), "utf8"));
    if (process.platform !== "linux") {
      (await this.client)?.dispose();
      // With no client, it leaves by itself.
      for (let turn = 0; turn < 100 && fs.existsSync(addressFile(this.dataFolder)); turn++)
        await sleep(100);
      return;
    }
    if (this.processes().includes(pid)) process.kill(pid);
    for (let turn = 0; turn < 100 && this.processes().length > 0; turn++) await sleep(30);
  }

  async close({ keep = false } = {}) {
    await this.stopRunner();
    if (keep) console.log(`Kept ${this.scratch}`);
    else await fs.promises.rm(this.scratch, { recursive: true, force: true, maxRetries: 10 });
  }
}
