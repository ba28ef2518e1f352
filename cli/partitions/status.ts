/** The work of `daglens status`. */
import { readStatus, type StatusRow } from "../../app/status/rows.ts";
import { latestBuild, type PartitionState } from "../../common/model/asset-status.ts";
import { describeResult, verdictOf } from "../../common/model/check-verdicts.ts";
import { describeRanges, rangesOf, type KeyRange } from "../../common/model/key-ranges.ts";
import { describeFreshness } from "../../common/model/freshness.ts";
import {
  countStates,
  hasData,
  unfoldStates,
  type MatrixRow,
  type MatrixSection,
} from "../../common/model/partitions.ts";
import { Refusal } from "../exit.ts";
import { selectionOf, type SelectionFlags } from "../flags/selection.ts";
import { oneLocation } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import { colors } from "../terminal/colors.ts";
import { localTime, printJson } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import { partitionReasonsJson, partitionReasonTexts, reasonJson, reasonText } from "./reasons.ts";

const barWidth = 30;

/** Where one character stands for several partitions, the first of these that is among them shows. */
const marks: Record<PartitionState, string> = {
  failed: colors.red("✗"),
  "check-failed": colors.yellow("!"),
  running: colors.blue("▶"),
  queued: colors.blue("·"),
  missing: colors.dim("░"),
  outdated: colors.yellow("▒"),
  materialized: colors.green("█"),
};
const byUrgency = Object.keys(marks) as PartitionState[];

export async function showStatus(assets: string[], flags: SelectionFlags): Promise<void> {
  const asked = selectionOf(assets, flags);
  const location = await oneLocation(flags, asked);
  const site = { runtime: await runtimeFor(location, flags), location };
  const sections = await withRunner(location.root, ({ calls }) => readStatus(calls, site, asked));
  if (sections.length === 0) {
    throw new Refusal(
      flags.job
        ? `${flags.job} has no partitions. See its runs with \`daglens runs\`.`
        : "There are no assets here. Name a partitioned job with --job.",
    );
  }
  if (flags.json)
    return printJson(
      sections.flatMap((section) => section.rows.map((row) => rowAsJson(section, row))),
    );
  const hasPolicy = (row: StatusRow): boolean => row.status?.freshness !== undefined;
  const hasReason = (row: StatusRow): boolean => row.state === "outdated";
  const tables = sections.map((section) =>
    section.title === undefined
      ? formatTable(
          [
            "NOT PARTITIONED",
            "STATE",
            "BUILT",
            section.rows.some(hasPolicy) ? "FRESHNESS" : "",
            section.rows.some(hasReason) ? "REASON" : "",
          ],
          section.rows.map(wholeLine),
        )
      : formatTable(
          [section.title, "", "", ""],
          section.rows.map((row) => partitionedLine(section, row)),
        ),
  );
  console.log(tables.join("\n\n"));
}

function partitionedLine(section: MatrixSection, row: StatusRow): string[] {
  const states = unfoldStates(row.stretches);
  const ranges = rangesByState(section, states);
  const remarks = byUrgency
    .filter((state) => state !== "materialized" && state !== "missing" && state !== "outdated")
    .flatMap((state) =>
      ranges[state] ? `${state.replace("-", " ")} ${describeRanges(ranges[state])}` : [],
    );
  return [
    nameOf(row),
    bar(states),
    `${states.filter(hasData).length}/${section.keys.length}`,
    [...remarks, ...partitionReasonTexts(section, row), freshnessOf(row)]
      .filter(Boolean)
      .join("; "),
  ];
}

function wholeLine(row: StatusRow): string[] {
  const { status, result } = row;
  const state = result && verdictOf(result) === "old" ? "outdated" : row.state;
  const words = result ? describeResult(result) : state.replace("-", " ");
  const built = latestBuild(status);
  return [
    nameOf(row),
    `${marks[state]} ${words}`,
    built ? localTime(built.at) : "",
    freshnessOf(row),
    state === "outdated" && status?.outdated ? reasonText(status.outdated) : "",
  ];
}

function freshnessOf({ status }: StatusRow): string {
  const { freshness } = status ?? {};
  if (!freshness) return "";
  const words = describeFreshness(freshness) ?? "freshness unknown";
  if (freshness.state === "overdue") return colors.red(words);
  return freshness.state === "due-soon" ? colors.yellow(words) : words;
}

function nameOf({ subject, label }: MatrixRow): string {
  return "check" in subject || "op" in subject ? `  ${label}` : label;
}

function bar(states: PartitionState[]): string {
  const width = Math.min(barWidth, states.length);
  const edge = (column: number): number => Math.floor((column * states.length) / width);
  return Array.from({ length: width }, (_, column) => {
    const among = new Set(states.slice(edge(column), edge(column + 1)));
    return marks[byUrgency.find((state) => among.has(state)) ?? "missing"];
  }).join("");
}

export function rowAsJson(section: MatrixSection, row: StatusRow): Record<string, unknown> {
  const { subject, label, stretches, status, result, state } = row;
  const { title, keys } = section;
  const about =
    "job" in subject && !subject.op ? { job: label } : "job" in subject ? { op: label } : subject;
  const { latest, outdated, freshness } = status ?? {};
  const common = {
    ...about,
    latest,
    outdated: outdated && reasonJson(outdated),
    freshness,
    result,
  };
  if (title === undefined) return { ...common, state };
  const ranges = rangesByState(section, unfoldStates(stretches));
  return {
    ...common,
    partitions: {
      total: keys.length,
      counts: countStates(stretches),
      ranges,
      reasons: partitionReasonsJson(section, row),
    },
  };
}

function rangesByState(
  section: MatrixSection,
  states: PartitionState[],
): Partial<Record<PartitionState, KeyRange[]>> {
  const rangesIn = (state: PartitionState): KeyRange[] =>
    rangesOf(section, (_, index) => states[index] === state);
  return Object.fromEntries([...new Set(states)].map((state) => [state, rangesIn(state)]));
}
