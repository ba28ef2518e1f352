/** The worker's patches, against copies of Dagster in which things have really been renamed. */
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { newestTestedDagster } from "../../common/protocol/problem.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import { definitions, type Project } from "../support/project.ts";

const assets = definitions(`
  @dg.asset
  def orders():
      print("counted the orders")
      return 2
  @dg.asset
  def revenue(orders): note(orders * 10)`);

const materialize = (it: Project) => it.daglens("materialize", "--select", "*");

/** Puts a copy of Dagster first on the path, with each name replaced in its text and file names. */
function rename(it: Project, replacements: Record<string, string>) {
  const [stock] = fs.globSync(join(dirname(it.python), "../lib/*/site-packages/dagster"));
  it.env.PYTHONPATH = join(it.scratch, "site-packages");
  const unused = new Set(Object.keys(replacements));
  const replaced = (text: string) =>
    Object.entries(replacements).reduce((before, [from, to]) => {
      const after = before.replaceAll(new RegExp(`\\b${from}\\b`, "g"), to);
      if (after !== before) unused.delete(from);
      return after;
    }, text);
  for (const entry of fs.readdirSync(stock!, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const source = join(entry.parentPath, entry.name);
    const copy = join(it.env.PYTHONPATH, "dagster", replaced(source.slice(stock!.length)));
    const text = source.endsWith(".py") ? fs.readFileSync(source, "utf8") : "";
    fs.mkdirSync(dirname(copy), { recursive: true });
    if (replaced(text) === text) fs.symlinkSync(source, copy);
    else fs.writeFileSync(copy, replaced(text));
  }
  expect([...unused]).toEqual([]);
}

test("the newest tested Dagster is the one that the tests use", () => {
  const pins = fs.readFileSync(join(root, "test/environments/current.txt"), "utf8").split("\n");
  expect(pins).toContain(`dagster==${newestTestedDagster}`);
});

test.for(["current", "dagster-1.9", "solids"])("every patch fits %s", async (environment) => {
  const { output } = await project(assets, { environment }).daglens("doctor");
  expect(output).toContain(`The newest that Daglens is tested with is ${newestTestedDagster}.`);
  expect(output).toMatch(/Patches +\d+ for speed\n +Applied: .*lasting connections/);
  expect(output).not.toMatch(/skipped/i);
});

test("speed patches that do not fit are skipped, and the doctor says why", async () => {
  const it = project(assets);
  rename(it, {
    get_repository_definition: "load_repository",
    default_system_loggers: "system_loggers",
    _db_lock: "_lock_of_files",
    "def _connect\\(self, shard: str": "def _connect(self, shard: str, retries=0",
    noop_compute_log_manager: "idle_compute_log_manager",
    "def tail_to_stream\\(path, stream": "def tail_to_stream(path, stream, lines=0",
  });
  expect(await materialize(it)).toMatchObject({ code: 0 });
  expect(it.notes()).toEqual(["20"]);
  const { code, output } = await it.daglens("doctor");
  expect(output).toContain("has no ReconstructableJob.get_repository_definition: known job.");
  expect(output).toContain("has no default_system_loggers: quiet console.");
  expect(output).toContain("takes (self, shard, retries), not (self, shard): lasting connections.");
  expect(output).toContain("has no NoOpComputeLogManager: direct output.");
  expect(output).toContain("takes (path, stream, lines), not (path, stream): log mirror.");
  expect(output).toContain("Applied: known config, watched outputs, migration scripts.");
  expect(code).toBe(0);
});

describe("Dagster is refused, and the code is not blamed,", () => {
  const refusal = (name: string) =>
    new RegExp(`Daglens does not yet support Dagster ${newestTestedDagster}: .*${name}`);

  test.for([
    ["a needed patch's function", "_check_persistent_storage_requirement"],
    ["a private module", "autodiscovery"],
    ["a private name", "snapshot_from_execution_plan"],
  ] as const)("if %s is renamed", async ([, name]) => {
    const it = project(assets);
    rename(it, { [name]: `${name}_2` });
    const refused = { output: expect.stringMatching(refusal(name)) };
    expect(await materialize(it)).toEqual({ ...refused, code: 2 });
    expect(await it.daglens("doctor")).toEqual({ ...refused, code: 1 });
  });

  test("if a method is renamed that is first called after the start", async () => {
    const it = project(assets);
    rename(it, { load_all_definitions: "load_everything" });
    const output = expect.stringMatching(refusal("load_all_definitions"));
    expect(await materialize(it)).toEqual({ code: 2, output });
  });
});

test("a rehearsal that fails does not stop runs", async () => {
  const it = project(assets);
  // Only the rehearsal's own assets use this.
  rename(it, { asset_check: "check_of_asset" });
  expect(await materialize(it)).toMatchObject({ code: 0 });
  expect(it.notes()).toEqual(["20"]);
});

test("DAGLENS_PATCHES=off leaves Dagster's own functions in place, but for needed patches", async () => {
  const code = definitions(`
    @dg.asset
    def orders(context):
        from dagster._core.system_config.objects import ResolvedRunConfig
        for function in (ResolvedRunConfig.build, context.instance.event_log_storage._connect):
            note(function.__module__.partition(".")[0])`);
  const it = project(code);
  await materialize(it);
  it.env.DAGLENS_PATCHES = "off";
  await materialize(it);
  expect(it.notes()).toEqual(["daglens_worker", "daglens_worker", "dagster", "dagster"]);
  const { output } = await it.daglens("doctor");
  expect(output).toMatch(/4 needed\n.*\n.*8 skipped\n +Skipped, since DAGLENS_PATCHES is off: /);
});

test("only the instance that Daglens keeps waits less for the disk", async () => {
  const it = project(
    definitions(`
      @dg.asset
      def orders(context):
          with context.instance.event_log_storage.index_connection() as connection:
              note(connection.exec_driver_sql("pragma synchronous").scalar())`),
  );
  await materialize(it);
  delete it.env.DAGSTER_HOME;
  await materialize(it);
  const [full, normal] = ["2", "1"];
  expect(it.notes()).toEqual([full, normal]);
});

test.for([
  ["current", "@dg.op\ndef work(): print('said once')\n@dg.job\ndef job(): work()"],
  ["solids", "@dg.solid\ndef work(_): print('said once')\n@dg.pipeline\ndef job(): work()"],
] as const)("with %s Dagster, compute logs go where they are configured to", async (given) => {
  const [environment, code] = given;
  const it = project(definitions(code), { environment });
  it.write({
    "../dagster/dagster.yaml": `telemetry: { enabled: false }
compute_logs:
  module: dagster.core.storage.local_compute_log_manager
  class: LocalComputeLogManager
  config: { base_dir: ${it.root}/logs }`,
  });
  const { summary } = await it.run();
  const kept = fs.globSync("logs/**/*.out", { cwd: it.root }).map((file) => it.read(file));
  expect(kept).toEqual(["said once\n"]);
  const printed = (await it.events(summary.id)).filter(({ type }) => type === "printed");
  expect(printed).toMatchObject([{ text: "said once" }]);
});
