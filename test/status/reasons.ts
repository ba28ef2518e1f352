import { explainOutdated } from "../../common/model/outdated.ts";
import type { Project } from "../support/project.ts";

/** The words for each outdated asset whose name begins with `prefix`. */
export async function reasons(project: Project, prefix = "", editor?: string) {
  const statuses = await (await project.runner()).calls.assetStatuses({ editor });
  return Object.fromEntries(
    statuses.flatMap(({ key, outdated }) =>
      outdated && key.startsWith(prefix) ? [[key, explainOutdated(outdated)]] : [],
    ),
  );
}
