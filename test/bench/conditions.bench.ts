/** Automation conditions, beside Dagster's daemon: how soon a chain settles, and what a tick costs. */
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { discover } from "../../app/locations/discovery.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { definitions, Project } from "../support/project.ts";
import { median, medianOf, milliseconds, seconds, type Figure } from "./report.ts";
import { startServe, timesFaster } from "./sides.ts";

const sensor = "default_automation_condition_sensor";

// Dagster leaves the default sensor off too.
const inWorkspace = (body: string) => `
import dagster as dg, time
from dagster._core.workspace.context import WorkspaceProcessContext
from dagster._core.workspace.load_target import PythonFileTarget
instance = dg.DagsterInstance.get()
target = PythonFileTarget("definitions.py", None, __import__("os").getcwd(), None)
with WorkspaceProcessContext(instance, target) as workspace:
    (location,) = workspace.create_request_context().code_locations
    (repository,) = location.get_repositories().values()
    sensor = repository.get_sensor("${sensor}")
    instance.start_sensor(sensor)
${body}`;

const chain = definitions(`
  import time
  When = dg.AutomationCondition

  @dg.asset(automation_condition=When.missing().newly_true())
  def first_tick(): note("first_tick")

  def link(number):
      def build(): note(f"link_{number} {time.time() * 1000}")
      follows = {"deps": [f"link_{number - 1}"], "automation_condition": When.eager()}
      return dg.asset(name=f"link_{number}", **(follows if number else {}))(build)

  defs = dg.Definitions(assets=[first_tick, *map(link, range(5))])`);

export async function measure(): Promise<Figure[]> {
  const name = "an eager chain of five settles";
  return [timesFaster(name, await ourChain(), await theirChain(), 10), ...(await largeTick())];
}

/** From the first asset's own code to the last one's. */
async function settle(project: Project, pauses: number[], materializeRoot: () => Promise<unknown>) {
  const timesOf = (name: string) =>
    project.notes().flatMap((line) => (line.startsWith(name) ? Number(line.split(" ")[1]) : []));
  while (timesOf("first_tick").length === 0) await sleep(200);
  const samples = [];
  for (const [index, pause] of pauses.entries()) {
    await sleep(pause * 1000);
    await materializeRoot();
    while (timesOf("link_4").length <= index) await sleep(200);
    samples.push(timesOf("link_4")[index]! - timesOf("link_0")[index]!);
  }
  return median(samples);
}

async function ourChain() {
  const project = new Project(chain);
  const serve = await startServe(project);
  await project.succeed("sensor", "start", sensor);
  const time = await settle(project, [2, 2, 2], () => project.succeed("materialize", "link_0"));
  serve.child.kill();
  await project.close();
  return time;
}

async function theirChain() {
  const project = new Project(chain);
  await project.script(inWorkspace(""));
  const file = ["-f", "definitions.py"];
  const flags = [...file, "-d", project.root, "--host", "127.0.0.1", "--port", "0"];
  const dev = project.startProgram(project.python, ["-m", "dagster", "dev", ...flags]);
  const root = ["-m", "dagster", "asset", "materialize", ...file, "--select", "link_0"];
  // The daemon must have a tick between samples, or it takes the new root for handled. These
  // pauses then put the root early, midway and late in its interval of 30 s.
  const time = await settle(project, [25, 35, 45], () => project.runPython(...root));
  dev.child.kill("SIGINT");
  await once(dev.child, "exit");
  await project.close();
  return time;
}

const large = definitions(`
  def table(number):
      deps = [f"table_{number - back}" for back in (30, 31) if number >= back]
      eager = dg.AutomationCondition.eager()
      return dg.asset(name=f"table_{number}", deps=deps, automation_condition=eager)(lambda: None)

  defs = dg.Definitions(assets=list(map(table, range(3000))))`);

const daemonTicks = inWorkspace(`
    from dagster._daemon.asset_daemon import AssetDaemon
    daemon = AssetDaemon(settings={}, pre_sensor_interval_seconds=30)
    for _ in range(4):
        state = instance.get_instigator_state(sensor.get_remote_origin_id(), sensor.selector_id)
        overdue = state.instigator_data._replace(last_tick_timestamp=1.0, last_tick_start_timestamp=1.0)
        instance.update_instigator_state(state.with_data(overdue))
        began = time.time()
        daemon._run_iteration_impl(workspace, None, {}, {})
        print("took", (time.time() - began) * 1000)`);

/** Each side's first tick has no cursor to read, and is left out. */
async function largeTick(): Promise<Figure[]> {
  const theirs = new Project(large);
  const times = [...(await theirs.script(daemonTicks)).matchAll(/^took (.*)$/gm)];
  const daemon = median(times.slice(1).map(([, time]) => Number(time)));
  await theirs.close();

  const project = new Project(large);
  const serve = await startServe(project);
  const { calls, on } = await project.runner();
  const location = discover(project.root).locations[0]!;
  const trigger = { location, kind: "sensor", name: sensor } as const;
  const count = async () => (await calls.ticks({ trigger, limit: 1 }))[0]?.count ?? 0;
  const tick = async () => {
    const before = await count();
    const time = await milliseconds(async () => {
      valueOf(await calls.startTrigger({ runtime: project.runtime, trigger }));
      while ((await count()) === before) await sleep(50);
    });
    await calls.stopTrigger(trigger);
    await sleep(1_000);
    return time;
  };
  await tick();
  let imports = 0;
  on("onImporting", ({ isImporting }) => (imports += Number(isImporting)));
  const ours = await medianOf(3, tick);
  serve.child.kill();
  await project.close();
  return [
    {
      name: "a tick at 3,000 assets",
      value: ours / daemon,
      unit: "times the daemon's",
      detail: `Daglens ${seconds(ours)}, daemon ${seconds(daemon)}`,
      target: { atMost: 1 },
    },
    {
      name: "imports for those",
      value: imports,
      unit: "imports",
      detail: "in 3 ticks",
      target: { atMost: 0 },
    },
  ];
}
