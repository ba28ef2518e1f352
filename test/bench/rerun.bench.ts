/** From an edit to its result with `--outdated`, over a whole project and along a chain. */
import { dedent, Project } from "../support/project.ts";
import { recordBuilds } from "./recorded-builds.ts";
import { medianOf, type Figure } from "./report.ts";
import { timeDaglens } from "./sides.ts";

const assetsPerModule = 25;
const all = ["materialize", "-f", "definitions.py", "*", "--outdated"];

/** Chains of `length`, each asset loading the value of the one before it. */
function chains(assets: number, length: number) {
  const assetAt = (index: number) =>
    index % length === 0
      ? `@dg.asset\ndef table_${index}():\n    return 0 + 0 * 0\n`
      : `@dg.asset\ndef table_${index}(table_${index - 1}):\n    return table_${index - 1} + 1\n`;
  const modules = Array.from({ length: assets / assetsPerModule }, (_, number) => {
    const first = number * assetsPerModule;
    const texts = Array.from({ length: assetsPerModule }, (_, place) => assetAt(first + place));
    return [`tables/area_${number}.py`, `import dagster as dg\n\n${texts.join("\n")}`];
  });
  return {
    ...(Object.fromEntries(modules) as Record<string, string>),
    "tables/__init__.py": "",
    "definitions.py": dedent(`
      import dagster as dg
      import tables
      defs = dg.Definitions(dg.load_assets_from_package_module(tables))`),
  };
}

async function measureProject(assets: number, length: number): Promise<Figure[]> {
  const project = new Project(chains(assets, length));
  await project.succeed("materialize", "-f", "definitions.py", `table_0*`);
  // Building thousands of assets would take minutes, and the plan reads only their record.
  await project.stopRunner();
  const others = Array.from({ length: assets - length }, (_, at) => `table_${length + at}`);
  recordBuilds(
    project,
    others.map((asset) => [asset, ""]),
  );
  const edition = { value: 0, form: 0 };
  const timeEdit = (part: keyof typeof edition) =>
    medianOf(3, () => {
      const text = () => `return ${edition.value} + 0 * ${edition.form}`;
      const before = text();
      edition[part] += 1;
      project.edit("tables/area_0.py", before, text());
      return timeDaglens(project, ...all);
    });
  await project.keepRunner();
  await project.succeed(...all);
  const times = {
    "nothing to do": await medianOf(3, () => timeDaglens(project, ...all)),
    [`an edit with equal data, ${length - 1} passed over`]: await timeEdit("form"),
    [`an edit that reruns ${length}`]: await timeEdit("value"),
  };
  await project.close();
  return Object.entries(times).map(([name, ms]) => ({
    name: `${assets} assets, ${name}`,
    value: ms / 1000,
    unit: "s",
    detail: "median of 3",
  }));
}

export async function measure(): Promise<Figure[]> {
  return [
    ...(await measureProject(100, 100)),
    ...(await measureProject(500, 5)),
    ...(await measureProject(5_000, 5)),
  ];
}
