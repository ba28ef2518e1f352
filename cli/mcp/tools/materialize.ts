/** The one tool that runs steps. */
import * as z from "zod";
import type { Session } from "../../../app/connection/session.ts";
import { followRun } from "../../../app/runs/follow.ts";
import { parseExactly } from "../../../common/model/exact-numbers.ts";
import type { JsonObject } from "../../../common/model/json.ts";
import type { StoredEvent } from "../../../common/model/run-event.ts";
import type { RunId, RunSpec, Selection } from "../../../common/model/run.ts";
import { valueOf } from "../../../common/protocol/problem-error.ts";
import { Refusal } from "../../exit.ts";
import type { Served } from "../served.ts";
import { locationArgument, selectionSyntax, text, tool, type Call } from "../tool.ts";
import { reportOf } from "./runs.ts";

const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  z.boolean().describe(description).optional();

export const materialize = tool({
  name: "materialize",
  title: "Materialize assets",
  description:
    "Builds the selected assets, or executes a job, and waits for the end. Gives the outcome, the `causes` of any failure, and the metadata and check results that were recorded. Canceling the call cancels the run.",
  effect: "writes",
  input: {
    selection: text(selectionSyntax).optional(),
    job: text("A job's name, in place of `selection`").optional(),
    partition: text(
      "The partition's key, or `latest`. Needed if the assets are partitioned",
    ).optional(),
    missing_upstream: flag("Also build the upstream assets that were never built"),
    config: z
      .record(z.string(), z.unknown())
      .describe('Run config: {"ops": {"orders": {"config": {"limit": 10}}}}')
      .optional(),
    config_files: z
      .array(text("A YAML file, relative to the project"))
      .describe("Run config from files, which `config` overrides")
      .optional(),
    location: locationArgument,
  },
  async answer(input, call) {
    const { served, report } = call;
    const { selection: query, job, partition: key, missing_upstream: missingUpstream } = input;
    const name = query ?? job;
    if (name === undefined || (query !== undefined && job !== undefined))
      throw new Refusal('Give either `selection`, which is "*" for every asset, or `job`.');
    const selection: Selection =
      job === undefined ? { kind: "query", query: name, missingUpstream } : { kind: "job", name };
    const spec: RunSpec = {
      location: await served.location(input.location, { kind: job ? "job" : "asset", name }),
      selection,
      partition: key === "latest" ? { kind: key } : key ? { kind: "key", key } : undefined,
      config: input.config && (parseExactly(JSON.stringify(input.config)) as JsonObject),
      configFiles: input.config_files?.map((file) => configFile(served, file)),
    };
    served.secrets.learnFields(spec.config);
    const requestedAt = Date.now();
    return served.withPython(spec.location, report, async (session, { runtime }) => {
      call.signal.throwIfAborted();
      const id = valueOf(await session.calls.launch({ runtime, spec, requestedAt }));
      return follow(session, id, call);
    });
  },
});

/** Dagster takes the name for a pattern, which could match a link out of the project. */
function configFile(served: Served, given: string): string {
  if (/[*?[]/.test(given)) throw new Refusal(`${given} is a pattern. Name each file.`);
  return served.pathOf(given);
}

async function follow(session: Session, id: RunId, call: Call): Promise<object> {
  const { served, signal, report } = call;
  const cancel = (): void => void session.calls.cancel(id).catch(() => undefined);
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  const recorded: StoredEvent[] = [];
  let [planned, ended] = [0, 0];
  const details = await followRun(session, id, (events) => {
    for (const event of events) {
      if (event.type === "planned") planned += 1;
      else if ("asset" in event) recorded.push(event);
      else if (endings.has(event.type)) ended += 1;
    }
    if (planned > 0) report(`${ended} of ${planned} steps have ended`);
  }).finally(() => signal.removeEventListener("abort", cancel));
  if (!details) throw new Refusal(`Run ${id} is no longer in the history.`);
  served.secrets.learnFields([details.config, details.tags]);

  const retry = details.willRetry && (await session.calls.retryOf(id));
  if (retry) return follow(session, retry, call);
  return {
    ...(await reportOf(session, details)),
    recorded: recorded.map(({ id: _, at, step, ...rest }) => rest),
  };
}

const endings = new Set<string>(["succeeded", "failed", "skipped", "abandoned", "canceled"]);
