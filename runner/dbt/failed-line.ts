/** Finds the line of a dbt file that an error is about. A database counts the lines of what dbt made of it. */
import { diffArrays } from "diff";

export interface Failure {
  message: string;
  /** What dbt sent to the database for this file. */
  queries: string[];
  /** The one that a failed test is about. */
  column?: string;
}

interface Line {
  /** From 1. */
  number: number;
  text: string;
}

const lineOfQuery = /^\s*LINE (\d+): (.*)/m;
const lineOfTemplate = /^\s*line (\d+)$/m;
const lineOfYaml = /near line (\d+)/;
const quotedName = /["'`]([\w.]+)["'`]|with name (\w+)/g;
const notSql = /^(--|\{#|\{\{-?\s*config\b)/;

/** From 1. With no better clue, it is the line where the SQL begins. */
export function lineOfFailure(source: string, { message, queries, column }: Failure): number {
  const lines = filledLines(source);
  const code = lines.filter(({ text }) => !text.startsWith("--"));
  const [, inTemplate] = lineOfTemplate.exec(message) ?? [];
  // dbt strips a file before Jinja sees it.
  if (inTemplate) return Number(inTemplate) + (lines[0]?.number ?? 1) - 1;
  const [, inYaml] = lineOfYaml.exec(message) ?? [];
  if (inYaml) return Math.min(Number(inYaml), lines.at(-1)?.number ?? 1);

  const names = [...message.matchAll(quotedName)].map((match) => match[1] ?? match[2] ?? "");
  const found =
    lineBehindQuery(lines, message, queries) ??
    (column ? code.findLast((line) => mentions(line, column)) : undefined) ??
    names.map((name) => code.find((line) => mentions(line, name))).find(Boolean) ??
    lines.find(({ text }) => /^(select|with)\b/i.test(text)) ??
    lines.find(({ text }) => !notSql.test(text));
  return found?.number ?? 1;
}

function lineBehindQuery(source: Line[], message: string, queries: string[]): Line | undefined {
  const [, number, quoted] = lineOfQuery.exec(message) ?? [];
  if (quoted === undefined) return undefined;
  // The database shortens a long line at both ends.
  const excerpt = quoted.trim().replace(/^\.\.\. ?| ?\.\.\.$/g, "");
  for (const query of queries.toReversed().map(filledLines)) {
    const failed = query.find((line) => line.number === Number(number));
    if (failed?.text.includes(excerpt)) return originOf(failed, source, query);
  }
  return undefined;
}

/** A line that Jinja made comes from the most alike of the lines that it stands in place of. */
function originOf(failed: Line, source: Line[], query: Line[]): Line | undefined {
  const parts = diffArrays(source, query, { comparator: (a, b) => a.text === b.text });
  let [inSource, inQuery] = [0, 0];
  let replaced: Line[] = [];
  const wanted = query.indexOf(failed);
  for (const { added, removed, count } of parts) {
    if (!removed && wanted < inQuery + count) {
      if (!added) return source[inSource + wanted - inQuery];
      // What dbt wraps around a model fails when the model's last line is unfinished.
      return mostAlike(failed, replaced) ?? source[inSource - 1];
    }
    replaced = removed ? source.slice(inSource, inSource + count) : [];
    if (!added) inSource += count;
    if (!removed) inQuery += count;
  }
  return undefined;
}

function mostAlike({ text }: Line, candidates: Line[]): Line | undefined {
  const words = new Set(text.match(/\w+/g));
  const score = (line: Line): number =>
    [...new Set(line.text.match(/\w+/g))].filter((word) => words.has(word)).length +
    chanceOfPrinting(line);
  return candidates.toSorted((a, b) => score(b) - score(a) || b.number - a.number)[0];
}

/** Settles a tie. A macro on a line of its own may print anything. */
function chanceOfPrinting({ text }: Line): number {
  if (notSql.test(text) || !text.includes("{{")) return 0;
  return text.startsWith("{{") ? 0.5 : 0.25;
}

function mentions({ text }: Line, name: string): boolean {
  const words: string[] = text.toLowerCase().match(/\w+/g) ?? [];
  return (name.toLowerCase().match(/\w+/g) ?? [""]).every((word) => words.includes(word));
}

function filledLines(text: string): Line[] {
  return text
    .split("\n")
    .map((line, index) => ({ number: index + 1, text: line.trim() }))
    .filter((line) => line.text !== "");
}
