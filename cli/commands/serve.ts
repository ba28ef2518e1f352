import { once } from "node:events";
import type { Command } from "commander";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import type { RunnerClient } from "../../runner/client/connect.ts";
import { resumeTriggers } from "../automation/resume.ts";
import { Refusal } from "../exit.ts";
import { resolveLocations, withLocationFlags, type LocationFlags } from "../location.ts";
import { runtimeFor, valueOf, withPythonFlag, withRunner, type PythonFlags } from "../runner.ts";

type ServeFlags = LocationFlags & PythonFlags;

export function addServeCommand(program: Command): void {
  const command = program
    .command("serve")
    .description("keep the runner warm, and the schedules and sensors ticking");
  withPythonFlag(withLocationFlags(command)).action(serve);
}

async function serve(flags: ServeFlags): Promise<void> {
  const locations = await resolveLocations(flags);
  const roots = [...new Set(locations.map(({ root }) => root))];
  const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  let warming = roots.length;

  const serveRoot = (root: string): Promise<void> =>
    withRunner(root, async (runner) => {
      for (const location of locations.filter((each) => each.root === root)) {
        await warm(runner, location, flags);
        await resumeTriggers(runner, { runtime: runtimeFor(location, flags), location });
      }
      if (--warming === 0) console.log("ready");
      if (!(await Promise.race([stopped, runner.closed]))) {
        throw new Refusal(describeProblem({ kind: "runner-failed", cause: "it was ended." }));
      }
    });
  await Promise.all(roots.map(serveRoot));
}

/** Loading shows which libraries to import ahead. Code that is broken now may be mended later. */
async function warm(
  { calls }: RunnerClient,
  location: CodeLocation,
  flags: ServeFlags,
): Promise<void> {
  const runtime = runtimeFor(location, flags);
  valueOf(await calls.warm(runtime));
  const loaded = await calls.load({ runtime, location });
  if (!loaded.ok) console.error(`${location.name}: ${describeProblem(loaded.problem)}`);
  valueOf(await calls.warm(runtime));
}
