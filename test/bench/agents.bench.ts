/** How long each tool of `daglens mcp` takes at 5,000 assets, from the client's side. */
import { execFileSync } from "node:child_process";
import { connectAgent } from "../agents/client.ts";
import { Project } from "../support/project.ts";
import { medianOf, milliseconds, type Figure } from "./report.ts";
import { warehouse } from "./warehouse.ts";

export async function measure(): Promise<Figure[]> {
  const project = new Project(warehouse(5_000));
  const commit = "git init -qb main && git add . && git -c user.name=t -c user.email= commit -qm t";
  execFileSync("sh", ["-c", commit], { cwd: project.root, env: project.env });
  const figures: Figure[] = [];
  const record = (name: string, value: number, detail: string) =>
    figures.push({ name, value, unit: "ms", detail });

  const began = performance.now();
  const agent = await connectAgent(project);
  record("start", performance.now() - began, "until the handshake is done");
  const timed = (tool: string, input?: object) => () => milliseconds(() => agent.call(tool, input));
  const afterEdit = (sample: () => Promise<number>) => () => {
    project.edit("warehouse/tables/area_0.py", "edition 0", "edition 00");
    return sample();
  };
  const selection = "table_0";
  record("first check", await timed("check")(), "it reads the project");
  record(
    "first materialize",
    await timed("materialize", { selection })(),
    "it imports the project",
  );

  const warm = {
    "check, after an edit": afterEdit(timed("check")),
    "status of all, after an edit": afterEdit(timed("status")),
    "materialize, after an edit": afterEdit(timed("materialize", { selection })),
    "lineage of all": timed("lineage"),
    "lineage of a selection": timed("lineage", { selection: "+table_40+" }),
    asset: timed("asset", { asset: selection }),
    run: timed("run"),
    logs: timed("logs"),
    load: timed("load"),
    impact: timed("impact"),
  };
  for (const [name, sample] of Object.entries(warm))
    record(name, await medianOf(3, sample), "median of 3");
  await agent.client.close();
  await project.close();
  return figures;
}
