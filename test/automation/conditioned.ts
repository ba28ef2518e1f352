/** A project with automation conditions, in a runner whose clock the test sets. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { project as newProject } from "../support/fixtures.ts";
import { dedent, definitions, type Options } from "../support/project.ts";
import { Automated } from "./automated.ts";

export const sensorName = "default_automation_condition_sensor";

/** Events carry the real time, so the held clock starts from it. */
export async function automate(source: string, options?: Options) {
  const project = newProject(definitions(`import os, time\n${dedent(source)}`), options);
  const automated = new Automated(project);
  automated.setClock(Date.now());
  await automated.startRunner();
  await automated.openWindow();
  const why = async (asset: string, partition?: string) => {
    const { calls } = await project.runner();
    const request = { ...project.site, asset: asset as AssetKey, partition };
    return valueOf(await calls.explain(request));
  };
  const notes = () => project.notes();
  return { project, automated, sensor: automated.sensor(sensorName), why, notes };
}
