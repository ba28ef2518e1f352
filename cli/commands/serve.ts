import { once } from "node:events";
import type { Server } from "node:http";
import type { Command } from "commander";
import { describeProblem } from "../../common/protocol/problem.ts";
import type { Served } from "../api/resolvers.ts";
import { resumeTriggers } from "../automation/resume.ts";
import { Refusal } from "../exit.ts";
import { resolveLocations, withLocationFlags, type LocationFlags } from "../location.ts";
import { wholeNumber } from "../numbers.ts";
import { runtimeFor, valueOf, withPythonFlag, withRunner, type PythonFlags } from "../runner.ts";

type ServeFlags = LocationFlags & PythonFlags & { http?: number };

export function addServeCommand(program: Command): void {
  const port = wholeNumber(0, 65_535);
  const command = program
    .command("serve")
    .description("keep the runner warm, and the schedules and sensors ticking")
    .option("--http <port>", "answer Dagster's GraphQL API on this loopback port", port);
  withPythonFlag(withLocationFlags(command)).action(serve);
}

async function serve(flags: ServeFlags): Promise<void> {
  const locations = await resolveLocations(flags);
  const roots = [...new Set(locations.map(({ root }) => root))];
  const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const served: Served[] = [];
  let api: Server | undefined;

  const announce = async (): Promise<void> => {
    if (flags.http !== undefined) {
      const { serveApi } = await import("../api/server.ts");
      api = await serveApi(served, flags.http);
    }
    console.log("ready");
  };
  const serveRoot = (root: string): Promise<void> =>
    withRunner(root, async (runner) => {
      for (const location of locations.filter((each) => each.root === root)) {
        const site = { runtime: runtimeFor(location, flags), location };
        await warm({ site, calls: runner.calls });
        await resumeTriggers(runner, site);
        served.push({ site, calls: runner.calls });
      }
      if (served.length === locations.length) await announce();
      if (!(await Promise.race([stopped, runner.closed]))) {
        throw new Refusal(describeProblem({ kind: "runner-failed", cause: "it was ended." }));
      }
    });
  try {
    await Promise.all(roots.map(serveRoot));
  } finally {
    api?.close().closeAllConnections();
  }
}

/** Loading shows which libraries to import ahead. Code that is broken now may be mended later. */
async function warm({ calls, site }: Served): Promise<void> {
  const { runtime, location } = site;
  valueOf(await calls.warm(runtime));
  for (const outcome of [await calls.load(site), await calls.resumeWebhooks(runtime)]) {
    if (!outcome.ok) console.error(`${location.name}: ${describeProblem(outcome.problem)}`);
  }
  valueOf(await calls.warm(runtime));
}
