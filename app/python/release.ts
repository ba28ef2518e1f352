/** Ends the idle Python processes of projects, so that their packages can be replaced. */
import { valueOf } from "../../common/protocol/problem-error.ts";
import { greetRunner } from "../../runner/client/connect.ts";
import { projectFolder } from "../../runner/client/project-folder.ts";

/** No runner is started for this. */
export async function releasePython(roots: string[]): Promise<{ isDone: boolean; text: string }> {
  const results = await Promise.all([...new Set(roots)].map(releaseAt));
  return results.every(Boolean)
    ? { isDone: true, text: "Daglens has no Python running here. The next run starts one." }
    : {
        isDone: false,
        text: "Python is still at work on a run or a tick, and will end after that.",
      };
}

async function releaseAt(root: string): Promise<boolean> {
  const greeted = await greetRunner(projectFolder(root));
  const runner = greeted && valueOf(greeted);
  return runner?.calls.releasePython().finally(() => runner.dispose()) ?? true;
}
