/** What a card says of its state. */
import {
  assetAppearance,
  stepAppearances,
  type Appearance,
  type Tone,
} from "../../common/model/appearance.ts";
import { counted } from "../../common/model/counted.ts";
import { formatDuration } from "../../common/model/duration.ts";
import type { Op } from "../../common/model/graph.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import type { RunDetails, RunId } from "../../common/model/run.ts";
import { causeOf } from "../assets/asset-words.ts";
import type { Statuses } from "../extension-link/live.ts";
import { formatNumber } from "../plain/format.ts";
import { stepRows, type StepRow } from "../run/step-rows.ts";
import { branchMarkOf, type Branch, type BranchMark } from "./branch.ts";
import type { Card } from "./diagram.ts";

/** What changes as things run. */
export interface Live {
  statuses: Statuses;
  /** The run that a job's graph shows, with the steps of each op. */
  run?: { id: RunId; ops: ReadonlyMap<string, StepRow> };
  branch?: Branch;
}

export interface Look extends Appearance {
  /** The state without its particulars, to count cards by. What has never a state has none. */
  state?: string;
  /** How many of a mapped op's steps have succeeded: `2/3`. */
  count?: string;
  /** The states of a folded frame's cards, or of a mapped op's steps. */
  parts?: Tally[];
  cause?: { text: string; run?: RunId };
  mark?: BranchMark;
}

export interface Tally extends Appearance {
  count: number;
}

export function liveRun({ summary, steps }: RunDetails): Live["run"] {
  const rows = stepRows(steps, new Set(), new Set());
  return { id: summary.id, ops: new Map(rows.map((row) => [row.id, row])) };
}

export function lookOf(card: Card, live: Live): Look {
  const [look, mark] = [stateLookOf(card, live), branchMarkOf(card, live.branch)];
  return mark ? { ...look, mark } : look;
}

function stateLookOf({ subject }: Card, live: Live): Look {
  switch (subject.kind) {
    case "asset": {
      const status = live.statuses.get(subject.node.key);
      const appearance = assetAppearance(subject.node.asset, status);
      return { ...appearance, state: assetStateOf(appearance), cause: causeOf(status) };
    }
    case "op": {
      const row = live.run?.ops.get(subject.op.name);
      if (row) return stepsLook(row, live.run?.id);
      const idle = idleLook(subject.op, subject.mapped);
      // A mapped op has no steps until its source has ended, so only of the others can this be said.
      return live.run && !subject.mapped ? { ...idle, words: "not in this run" } : idle;
    }
    case "opaque":
      return { tone: "none", icon: "question", words: subject.opaque.reason };
    case "folded": {
      const size = counted(subject.cards.length, subject.cards[0]?.subject.kind ?? "asset");
      const parts = tally(subject.cards.map((card) => stateLookOf(card, live)));
      // A folded frame reports the most pressing state inside it.
      const news = parts.find(({ tone }) => tone !== "none");
      const words = news ? `${size}, ${describeTally(news)}` : size;
      return { tone: news?.tone ?? "none", icon: "chevron-right", words, parts };
    }
  }
}

const newsFirst: Tone[] = ["bad", "warning", "busy", "stale", "good", "none"];

/** How many there are in each state, the most pressing first. */
export function tally(looks: Look[]): Tally[] {
  return [...Map.groupBy(looks, ({ state }) => state)]
    .flatMap(([words, [look, ...others]]) =>
      look && words ? { tone: look.tone, icon: look.icon, words, count: others.length + 1 } : [],
    )
    .sort((a, b) => newsFirst.indexOf(a.tone) - newsFirst.indexOf(b.tone));
}

export function describeTally({ count, words }: Tally): string {
  return `${formatNumber(count)} ${words}`;
}

function assetStateOf({ tone, icon, words }: Appearance): string {
  if (tone === "warning") return "with failures";
  if (icon === "pie-chart") return "partly materialized";
  if (tone === "busy") return icon === stepAppearances.running.icon ? "running" : "queued";
  return words.replace(/(,| by ).*/s, "");
}

function idleLook({ queue, description }: Op, mapped: boolean): Look {
  const where = queue && `on queue ${queue}`;
  if (mapped) return { tone: "none", icon: "layers", words: where ? `mapped, ${where}` : "mapped" };
  if (where) return { tone: "none", icon: "server", words: where };
  const [firstLine = "op"] = description?.trim().split("\n", 1) ?? [];
  return { tone: "none", icon: "symbol-method", words: firstLine };
}

function stepsLook({ kind, appearance, steps }: StepRow, run: RunId | undefined): Look {
  const plainly = steps.map(({ state }) => ({
    ...stepAppearances[state],
    state: stepAppearances[state].words,
  }));
  const error = steps.find(({ state }) => state === "failed")?.error;
  const state = Object.values(stepAppearances).find(({ icon }) => icon === appearance.icon)?.words;
  const look = {
    ...appearance,
    state: state ?? appearance.words,
    cause: error && { text: errorHeadline(error), run },
  };
  if (kind === "group") {
    const parts = tally(plainly);
    const succeeded = steps.filter((step) => step.state === "succeeded").length;
    const words = parts.map(describeTally).join(", ");
    return { ...look, words, parts, count: `${succeeded}/${steps.length}` };
  }
  const [{ launchedAt, endedAt } = {}] = steps;
  if (state !== "succeeded" || launchedAt === undefined || endedAt === undefined) return look;
  return { ...look, words: `${look.words} in ${formatDuration(endedAt - launchedAt)}` };
}
