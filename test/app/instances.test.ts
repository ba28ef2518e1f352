/** Clients with different Dagster instances share a runner, and see nothing of each other's work. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { connectToRunner } from "../../runner/client/connect.ts";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import { definitions, type Project } from "../support/project.ts";

const code = definitions(`
  @dg.asset
  def orders(): ...
  @dg.asset
  def refunds(): ...
  @dg.sensor(target=orders, minimum_interval_seconds=1)
  def beat(context):
      note(context.instance.root_directory)
  defs = dg.Definitions([orders, refunds], sensors=[beat])`);

async function inInstance(it: Project, home: string | undefined, ...args: string[]) {
  const command = it.start(args, { DAGSTER_HOME: home ?? "" });
  expect(await command.exit, command.output).toBe(0);
  return command.output;
}

async function titles(it: Project, home: string | undefined) {
  return JSON.parse(await inInstance(it, home, "runs", "--json")).map(({ title }: never) => title);
}

test("two instances work side by side", async () => {
  const it = project({ ...code, "../other/dagster.yaml": "telemetry: { enabled: false }" });
  const other = join(it.scratch, "other");
  const window = await it.runner();
  const heard: string[] = [];
  window.on("onRunChanged", ({ summary }) => heard.push(summary.title));
  await window.calls.attend();

  await it.run("orders");
  await inInstance(it, other, "materialize", "refunds");
  expect((await window.calls.runs({ limit: 9 })).map(({ title }) => title)).toEqual(["orders"]);
  expect(new Set(heard)).toEqual(new Set(["orders"]));
  expect(await titles(it, it.dagsterHome)).toEqual(["orders"]);
  expect(await titles(it, other)).toEqual(["refunds"]);
  // With none named and the default one unused, it is the last one used.
  expect(await titles(it, undefined)).toEqual(["refunds"]);

  for (const home of [it.dagsterHome, other]) await inInstance(it, home, "sensor", "start", "beat");
  await expect.poll(() => new Set(it.notes())).toEqual(new Set([it.dagsterHome, other]));
  expect(await inInstance(it, other, "sensor", "stop", "beat")).toContain(
    `It goes on ticking in another Dagster instance: ${it.dagsterHome}`,
  );
  expect(await window.calls.triggers()).toMatchObject([{ name: "beat", state: "on" }]);
  expect(await inInstance(it, it.dagsterHome, "sensor", "stop", "beat")).toBe("beat is off.\n");
});

test("the instance that .env names is found again with no Python", async () => {
  const it = project({
    ...code,
    ".env": "DAGSTER_HOME=${PWD}/home\n",
    "home/dagster.yaml": "telemetry: { enabled: false }",
  });
  await it.succeed("materialize", "orders");
  it.write({ ".env": "" });
  await it.succeed("materialize", "refunds");
  await it.stopRunner();
  it.write({ ".env": "DAGSTER_HOME=${PWD}/home\n" });
  const session = await it.runner();
  expect(session).toMatchObject({ instance: join(it.root, "home"), isInstanceGuessed: false });
  expect(await titles(it, it.dagsterHome)).toEqual(["orders"]);
  expect(it.processes()).toEqual([session.pid]);
});

test("a malformed call is refused by name, and the runner goes on", async () => {
  const it = project(code);
  const { calls } = await it.runner();
  await expect(calls.runs({ limit: "all" as never })).rejects.toThrow(
    "the call runs is malformed: limit is not of type",
  );
  expect(await calls.runs({ limit: 1 })).toEqual([]);
});

test.for([
  { change: [/version:\s*"\d+\.\d+\.\d+"/, 'version: "99.0.1"'], code: 0, says: "No runs yet" },
  {
    change: [/protocolNumber\s*=\s*\d+/, "protocolNumber = 99"],
    code: 2,
    says: "another release of Daglens",
  },
] as const)(
  "a runner with $change.1 gives exit code $code",
  async ({ change: [from, to], ...expected }) => {
    const it = project(code);
    const dist = join(it.scratch, "dist");
    cpSync(join(checkout, "dist"), dist, { recursive: true });
    const built = readFileSync(join(dist, "runner.js"), "utf8");
    expect(built).toMatch(from);
    writeFileSync(join(dist, "runner.js"), built.replace(from, to));
    writeFileSync(join(dist, "package.json"), '{ "type": "module" }');
    const other = await connectToRunner({ root: it.root, dist, home: it.env.DAGLENS_HOME });
    onTestFinished(() => void (other.ok && other.value.dispose()));
    expect(await it.daglens("runs")).toEqual({
      code: expected.code,
      output: expect.stringContaining(expected.says),
    });
  },
);
