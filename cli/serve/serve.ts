/** The work of `daglens serve`. Standard output ends with `ready`, for scripts to wait on. */
import { once } from "node:events";
import type { Server } from "node:http";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import { Refusal } from "../exit.ts";
import type { ProjectFlags } from "../flags/project.ts";
import { resolveLocations } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import type { Served } from "./api/resolvers.ts";

export async function serve(flags: ProjectFlags & { http?: number }): Promise<void> {
  const locations = await resolveLocations(flags);
  const roots = [...new Set(locations.map(({ root }) => root))];
  const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
  const served: Served[] = [];
  let api: Server | undefined;

  const announce = async (): Promise<void> => {
    if (flags.http !== undefined) {
      const { serveApi } = await import("./api/server.ts");
      api = await serveApi(served, flags.http);
    }
    console.log("ready");
  };
  const serveRoot = (root: string): Promise<void> =>
    withRunner(root, async (runner) => {
      for (const location of locations.filter((each) => each.root === root)) {
        const one = {
          site: { runtime: await runtimeFor(location, flags), location },
          calls: runner.calls,
        };
        await load(one);
        await resumeTriggers(one);
        // Now that someone attends, it is worth getting processes ready for the first run.
        valueOf(await one.calls.warm({ runtime: one.site.runtime }));
        served.push(one);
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
async function load({ calls, site }: Served): Promise<void> {
  const { runtime, location } = site;
  valueOf(await calls.warm({ runtime }));
  for (const outcome of [await calls.load(site), await calls.resumeWebhooks({ runtime })]) {
    if (!outcome.ok) console.error(`${location.name}: ${describeProblem(outcome.problem)}`);
  }
}

/** Keeps the location's schedules and sensors ticking for as long as this command is connected. */
async function resumeTriggers({ calls, site }: Served): Promise<void> {
  await calls.attend();
  for (const { kind, name } of valueOf(await calls.resumeTriggers(site))) {
    console.error(`Resumed the ${kind} ${name}.`);
  }
}
