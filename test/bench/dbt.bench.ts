/** From an edit of a dbt model to its table, beside `dg` and beside dbt alone. */
import { dirname, join } from "node:path";
import { installTestEnvironment } from "../../scripts/setup/python.ts";
import { componentProject, dbtComponent, dbtProject, timesRun, withDbt } from "../support/dbt.ts";
import { Project } from "../support/project.ts";
import { median, medianOf, milliseconds, seconds, type Figure } from "./report.ts";
import { startServe, timeDaglens, timesFaster } from "./sides.ts";

const models = 20;
const edited = `model_${models - 1}`;
const database = "{{ env_var('HOME') }}/shop.duckdb";

function sqlOf(index: number, edition = 0, config = "") {
  const parent = index > 0 ? `from {{ ref('model_${Math.floor(index / 2)}') }}` : "";
  return `{{ config(materialized="table"${config}) }}\nselect ${edition} as edition ${parent}`;
}

export async function measure(): Promise<Figure[]> {
  installTestEnvironment("dbt.txt");
  const all = Array.from({ length: models }, (_, index) => [`model_${index}`, sqlOf(index)]);
  const project = new Project(
    {
      ...dbtProject(Object.fromEntries(all), database),
      ...componentProject({ dbt: dbtComponent }),
    },
    withDbt,
  );
  async function tool(name: string, ...args: string[]) {
    const program = join(dirname(project.python), name);
    const command = project.startProgram(program, args, { PYTHONPATH: "src" });
    if ((await command.exit) !== 0) throw new Error(command.output);
  }
  const dbt = (...args: string[]) =>
    tool("dbt", ...args, "--project-dir", "dbt", "--profiles-dir", "dbt", "--target-path", "bare");

  let edition = 0;
  async function afterEdit(build: () => Promise<number>, { ofConfig = false } = {}) {
    const config = ofConfig ? `, tags=["edition_${edition}"]` : "";
    project.write({ [`dbt/models/${edited}.sql`]: sqlOf(models - 1, ++edition, config) });
    const time = await build();
    const read = `import duckdb; print(duckdb.connect("../shop.duckdb").sql("from ${edited}").fetchall()[0][0])`;
    if ((await project.script(read)) !== String(edition)) throw new Error("It built old SQL.");
    return time;
  }
  const bare = () => milliseconds(() => dbt("build", "--select", edited));
  const daglens = () => timeDaglens(project, "materialize", edited);
  const dg = () =>
    milliseconds(async () => {
      await tool("dg", "utils", "refresh-defs-state");
      await tool("dg", "launch", "--assets", edited);
    });

  await dbt("build");
  const withDg = await medianOf(3, () => afterEdit(dg));
  await project.succeed("materialize", edited);
  const cold = await medianOf(3, async () => {
    await project.stopRunner();
    return afterEdit(daglens);
  });

  const serve = await startServe(project);
  await project.succeed("materialize", edited);
  const before = timesRun(project, "parse");
  const [ours, alone]: [number[], number[]] = [[], []];
  while (ours.length < 5) {
    alone.push(await afterEdit(bare));
    ours.push(await afterEdit(daglens));
  }
  const afterEdits = timesRun(project, "parse");
  const unchanged = await medianOf(3, daglens);
  const afterNone = timesRun(project, "parse");
  const parsed = await medianOf(3, () => afterEdit(daglens, { ofConfig: true }));
  serve.child.kill();
  await project.close();

  const besideDbt = (name: string, time: number, atMost?: number): Figure => ({
    name,
    value: time / median(alone),
    unit: "times `dbt build --select`",
    detail: `Daglens ${seconds(time)}, dbt ${seconds(median(alone))}`,
    target: atMost === undefined ? undefined : { atMost },
  });
  const parses = (name: string, value: number, detail: string): Figure => {
    return { name, value, unit: "parses", detail, target: { atMost: 0 } };
  };
  return [
    timesFaster("an edit of a model to its table, beside `dg`", median(ours), withDg, 5),
    besideDbt("the same, beside dbt alone", median(ours), 1.5),
    besideDbt("the same, with no runner up", cold),
    besideDbt("an edit of a model's config to its table", parsed),
    besideDbt("a launch with no edit", unchanged),
    parses("edits that leave refs and config alone", afterEdits - before, "in 5 launches"),
    parses("no dbt file changed", afterNone - afterEdits, "in 3 launches"),
  ];
}
