/** Whether a project's history can be read and written, and whether a runner holds it. */
import { findingOf, type Finding } from "../../common/protocol/checkup.ts";
import { greetRunner } from "../../runner/client/connect.ts";
import { historyFiles, projectFolder } from "../../runner/client/project-folder.ts";
import { glibcProblemOf, runnerNode } from "../../runner/client/system.ts";
import { inspectStore } from "./probes.ts";
import { whyUnwritable } from "./writable.ts";

export async function storeFindings(dist: string, root: string): Promise<Finding[]> {
  const folder = projectFolder(root);
  return [await storeFinding(dist, folder), await runnerFinding(folder)];
}

async function storeFinding(dist: string, folder: string): Promise<Finding> {
  const finding = findingOf("store", folder);
  const histories = historyFiles(folder);
  const unwritable = whyUnwritable(folder, histories);
  if (unwritable) {
    const cause = `${unwritable} Or set DAGLENS_HOME to another folder.`;
    return findingOf("store", folder, { kind: "store-failed", path: folder, cause });
  }
  if (histories.length === 0) return { ...finding, message: "The first run makes it." };
  const node = runnerNode(dist);
  if (!node.ok || glibcProblemOf(node.value)) return { ...finding, state: "unchecked" };
  const unloadable = {
    kind: "store-failed",
    path: folder,
    cause: "SQLite does not load here.",
  } as const;
  const [problem] = (await inspectStore(dist, node.value, histories)) ?? [unloadable];
  return findingOf("store", folder, problem);
}

async function runnerFinding(folder: string): Promise<Finding> {
  const runner = await greetRunner(folder);
  if (!runner) return findingOf("runner", "starts when it is needed");
  if (!runner.ok) return findingOf("runner", "another version", runner.problem);
  runner.value.dispose();
  return findingOf("runner", `process ${runner.value.pid}`);
}
