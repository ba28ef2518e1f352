/** Source alone finds the sensors of automation conditions that Dagster does, with what each covers. */
import { expect, test } from "vitest";
import { mergeGraph } from "../../app/graph/merge.ts";
import type { Graph } from "../../common/model/graph.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { project as newProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const common = `
When, Sel, Sensor = dg.AutomationCondition, dg.AssetSelection, dg.AutomationConditionSensorDefinition

@dg.asset
def plain(): ...

@dg.asset(deps=[plain], group_name="sales", automation_condition=When.eager() | When.missing())
def eager(): ...

@dg.asset(auto_materialize_policy=dg.AutoMaterializePolicy.eager())
def policy(): ...

@dg.observable_source_asset(group_name="sales", automation_condition=When.on_cron("@daily"))
def watched(): ...

@dg.asset_check(asset=plain, automation_condition=When.eager())
def filled(): ...

outside = dg.AssetSpec("outside", automation_condition=When.eager())
`;

const locations = [
  "[plain, outside]",
  "[plain, eager, policy, watched], asset_checks=[filled]",
  "[plain], asset_checks=[filled]",
  "[plain, eager, policy], asset_checks=[filled], sensors=[Sensor('s', target='*')]",
  "[plain, eager, policy], sensors=[Sensor('s', target=Sel.groups('sales'))]",
  "[plain, eager, watched], sensors=[Sensor('s', target=Sel.all())]",
  "[plain, eager, watched], sensors=[Sensor('s', target=Sel.groups('sales', include_sources=True))]",
  "[plain, eager], asset_checks=[filled], sensors=[Sensor('s', target=Sel.all().without_checks())]",
  "[plain, eager], asset_checks=[filled], sensors=[Sensor('s', target=Sel.checks_for_assets(plain))]",
  "[plain, eager], sensors=[Sensor('s', target='*', default_condition=When.eager(), use_user_code_server=True)]",
  "[plain, eager], sensors=[Sensor('default_automation_condition_sensor', target='*')]",
  "[plain], jobs=[dg.define_asset_job('all', automation_condition=When.any_job_root_assets_match(When.missing()))]",
];

function coverage({ sensors }: Graph) {
  return sensors
    .map(({ name, forConditions, jobs, covers }) => ({
      name,
      forConditions,
      jobs,
      covers: covers?.map(({ asset, check }) => (check ? `${asset}:${check}` : asset)).sort(),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

async function graphs(project: ReturnType<typeof newProject>) {
  const { calls } = await project.runner();
  const loaded = valueOf(await calls.load(project.site));
  const snapshot = { graph: loaded, at: Date.now() };
  const current = async () => {
    let read!: Graph;
    const workspace = await openWorkspace({
      folders: [project.root],
      completeGraph: (reading) => ((read = reading.graph), mergeGraph(reading, snapshot)),
    });
    const merged = coverage(workspace.locations[0]!.graph);
    return { read: coverage(read), merged };
  };
  return { loaded: coverage(loaded), current };
}

test("source, the snapshot and their merge agree", async () => {
  const project = newProject({});
  for (const location of locations) {
    project.write(definitions(`${common}\ndefs = dg.Definitions(${location})`));
    const { loaded, current } = await graphs(project);
    expect.soft(await current(), location).toEqual({ read: loaded, merged: loaded });
  }
});

test("a load fills in what source cannot tell, until the code changes", async () => {
  const source = `${common}
import pickle
hidden = lambda value: pickle.loads(pickle.dumps(value))

@dg.multi_asset(specs=[dg.AssetSpec(name, automation_condition=When.eager()) for name in hidden(["made"])])
def factory(): ...

defs = dg.Definitions([plain, eager, policy, factory], sensors=[Sensor("s", target=hidden("eager"))])`;
  const project = newProject(definitions(source));
  const { loaded, current } = await graphs(project);
  expect(loaded.map(({ covers }) => covers)).toEqual([["made", "policy"], ["eager"]]);
  expect(await current()).toEqual({ read: [{ ...loaded[1], covers: undefined }], merged: loaded });

  project.edit("definitions.py", 'hidden("eager")', '["eager", "policy"]');
  expect((await current()).merged.map(({ covers }) => covers)).toEqual([
    ["made"],
    ["eager", "policy"],
  ]);
  project.edit("definitions.py", ", factory]", "]");
  expect((await current()).merged.map(({ name }) => name)).toEqual(["s"]);
});

test("the default sensor's location is found in a workspace", async () => {
  const file = (members: string) => definitions(`${common}\ndefs = dg.Definitions(${members})`);
  const project = newProject({
    ...file("[plain]"),
    "other.py": file("[plain, eager]")["definitions.py"],
    "workspace.yaml": "load_from:\n  - python_file: definitions.py\n  - python_file: other.py\n",
  });
  await project.succeed("sensor", "start", "default_automation_condition_sensor");
  const { calls } = await project.runner();
  expect(await calls.triggers()).toMatchObject([{ location: { name: "other.py" } }]);
  expect(JSON.parse((await project.daglens("graph", "--json")).output).sensors).toEqual([]);
});
