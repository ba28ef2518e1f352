/** The tools that read a run from history. */
import * as z from "zod";
import type { Session } from "../../../app/connection/session.ts";
import { causesOf } from "../../../app/runs/causes.ts";
import { runsStartingWith, shortId } from "../../../app/runs/find.ts";
import { readLog } from "../../../app/runs/log.ts";
import { describeUnbuiltInputs, findUnbuiltInputs } from "../../../app/runs/unbuilt-inputs.ts";
import { LogLevel } from "../../../common/model/run-event.ts";
import { describeOutcome, type RunDetails } from "../../../common/model/run.ts";
import { stepName, type Step } from "../../../common/model/step.ts";
import { Refusal } from "../../exit.ts";
import { byPrefix } from "../../flags/id.ts";
import type { Served } from "../served.ts";
import { text, tool } from "../tool.ts";

const recentShown = 10;

const runArgument = text("A run's id, or the start of it. The latest run by default").optional();

export const run = tool({
  name: "run",
  title: "Explain a run",
  description:
    "A run's outcome, config and steps, and in `causes` why it failed: the exception, with the file, line and code of the project that raised it. With no id, it also lists the recent runs.",
  effect: "reads",
  input: { run: runArgument },
  answer: ({ run: id }, { served }) =>
    withRun(served, id, async (session, details) => {
      const recent = id ? undefined : await session.calls.runs({ limit: recentShown });
      return {
        summary: { ...details.summary, outcome: describeOutcome(details.summary) },
        causes: causesOf(details),
        notices: await noticesOf(session, details),
        steps: stepsOf(details),
        config: details.config,
        tags: details.tags,
        recent: recent?.map((each) => ({
          id: shortId(each),
          title: each.title,
          partition: each.partition,
          outcome: describeOutcome(each),
          startedAt: each.startedAt,
        })),
      };
    }),
});

export const logs = tool({
  name: "logs",
  title: "Read a run's logs",
  description:
    "The lines that a run's steps logged and printed, oldest first. Narrow a long log with `step`, `search` or `last`. For a failure's traceback, use `run`.",
  effect: "reads",
  input: {
    run: runArgument,
    step: text("Only this step, by its name in the run, which is usually its asset").optional(),
    level: z
      .enum(LogLevel.options)
      .describe("The least level. Printed lines count as `info`, and Dagster's own as `debug`")
      .default("info"),
    search: text("Only the lines that hold this text, in any case").optional(),
    last: z.int().min(1).max(1_000_000).describe("Only this many lines, from the end").optional(),
  },
  answer: ({ run: id, step, level, search = "", last }, { served }) =>
    withRun(served, id, async ({ calls }, details) => {
      const names = details.steps.map(stepName);
      const chosen = details.steps.find(
        (each) => stepName(each) === step || [each.key, ...each.assets].some((it) => it === step),
      );
      if (step !== undefined && !chosen)
        throw new Refusal(`The run has no step "${step}". There are: ${names.join(", ")}.`);
      const entries = await readLog(calls, details, level);
      // A secret may span lines, and a search for a part of one must find nothing.
      const lines = entries
        .filter((entry) => !chosen || entry.step === stepName(chosen))
        .flatMap((entry) =>
          served.secrets
            .hide(entry.text)
            .split("\n")
            .map((line) => ({ ...entry, text: line })),
        )
        .filter((line) => line.text.toLowerCase().includes(search.toLowerCase()));
      return {
        run: shortId(details.summary),
        total: lines.length,
        lines: lines.slice(-(last ?? 0)),
      };
    }),
});

export async function noticesOf({ calls }: Session, details: RunDetails): Promise<string[]> {
  const unbuilt = await findUnbuiltInputs(calls, details);
  const lack = describeUnbuiltInputs(details.summary.title, unbuilt);
  const advice =
    lack && `${lack} \`materialize\` with \`missing_upstream\` builds what is missing.`;
  return [...details.notices, ...(advice ? [advice] : [])];
}

/** Those that did not succeed come first. */
function stepsOf({ steps }: RunDetails): object[] {
  const isWell = ({ state }: Step): number => Number(state === "succeeded");
  return steps
    .toSorted((a, b) => isWell(a) - isWell(b))
    .map((step) => ({
      step: stepName(step),
      state: step.state,
      blockedBy: step.blockedBy,
      wait: step.wait,
      ms: step.endedAt && step.startedAt && Math.round(step.endedAt - step.startedAt),
    }));
}

async function withRun(
  served: Served,
  prefix: string | undefined,
  work: (session: Session, details: RunDetails) => Promise<object>,
): Promise<object> {
  const found = await served.fromHistories(async ({ calls }, root) =>
    (await runsStartingWith(calls, prefix)).map((each) => ({ ...each, root })),
  );
  const newestFirst = found.sort((a, b) => b.startedAt - a.startedAt);
  const { id, root } = byPrefix(newestFirst, prefix, "run");
  return served.project.withSession(root, async (session) => {
    const details = await session.calls.run(id);
    if (!details) throw new Refusal(`Run ${shortId({ id })} is no longer in the history.`);
    served.secrets.learnFields([details.config, details.tags]);
    return work(session, details);
  });
}
