/** A comment for a pull request. Every name and reason is a code span, so none can link or mention. */
import { marksOf, summarizeImpact, type Impact } from "../../common/model/impact.ts";
import { sectionsOf, type Section } from "../../common/model/impact-sections.ts";
import { quoted } from "../graph/mermaid.ts";
import { onOneLine, shortCommit } from "./words.ts";

// GitHub takes 65,536 characters in a comment. The rest is for the heading and the graph.
const maxListLength = 50_000;
const maxTextLength = 200;
// A longer list is folded, and a larger graph cannot be read.
const maxOpenRows = 15;
const maxNodes = 30;
const maxEdges = 90;
const maxLabelLength = 40;

export function impactAsMarkdown(impact: Impact): string {
  const sections = sectionsOf(impact);
  const heading = `Compared with ${code(impact.base.revision)} at ${shortCommit(impact)}: ${summarizeImpact(impact)}.`;
  // Short sections go first, and leave the room that they do not need to the long ones.
  const lists = new Map<Section, string>();
  let room = maxListLength;
  for (const section of sections.toSorted((a, b) => a.rows.length - b.rows.length)) {
    const list = listOf(section, room / (sections.length - lists.size));
    lists.set(section, list);
    room -= list.length;
  }
  return [
    "### Impact on the pipelines",
    heading,
    graphOf(impact),
    ...sections.map((each) => lists.get(each)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function listOf({ title, rows }: Section, room: number): string {
  const lines: string[] = [];
  let length = 0;
  for (const { name, notes } of rows) {
    const line = `- ${code(name)} ${notes.map(code).join(", ")}`;
    length += line.length + 1;
    if (length > room) break;
    lines.push(line);
  }
  const left = rows.length - lines.length;
  if (left > 0) lines.push(`- ${left.toLocaleString("en")} more, which \`daglens impact\` lists`);
  const [heading, list] = [`${title} (${rows.length.toLocaleString("en")})`, lines.join("\n")];
  return rows.length > maxOpenRows
    ? `<details><summary><b>${heading}</b></summary>\n\n${list}\n\n</details>`
    : `**${heading}**\n\n${list}`;
}

function code(text: string): string {
  const shown = shortened(text, maxTextLength);
  const longestRun = Math.max(0, ...(shown.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longestRun + 1);
  const padding = /^[` ]|[` ]$|^$/.test(shown) ? " " : "";
  return fence + padding + shown + padding + fence;
}

function shortened(text: string, limit: number): string {
  const letters = Array.from(onOneLine(text));
  if (letters.length <= limit) return letters.join("");
  return [...letters.slice(0, limit / 2 - 1), "…", ...letters.slice(-limit / 2)].join("");
}

/** The changes themselves, and then what lies nearest below them. */
function graphOf(impact: Impact): string | undefined {
  const ids = new Map<string, string>();
  const include = (name: string): void => {
    if (ids.size < maxNodes && !ids.has(name)) ids.set(name, `n${ids.size}`);
  };
  for (const name of [...impact.changed, ...impact.added, ...impact.removed]) include(name);
  for (const name of ids.keys())
    for (const [from, to] of impact.edges) if (from === name) include(to);
  const edges = impact.edges.filter((ends) => ends.every((name) => ids.has(name)));
  if (edges.length === 0) return undefined;

  const marks = marksOf(impact);
  const nodes = [...ids].map(([name, id]) => {
    const change = marks.get(name)?.change;
    const label = shortened(name, maxLabelLength);
    return change === "downstream"
      ? `${id}([${quoted(label)}])`
      : `${id}[${quoted(`${label} (${change})`)}]:::own`;
  });
  const arrows = edges
    .slice(0, maxEdges)
    .map((ends) => ends.map((name) => ids.get(name)).join(" --> "));
  const lines = [...nodes, ...arrows, "classDef own stroke-width:3px"].map((line) => `  ${line}`);
  const isPartial = ids.size === maxNodes || edges.length > maxEdges;
  const note = isPartial ? ["", "The graph shows only what is nearest to the changes."] : [];
  return ["```mermaid", "flowchart LR", ...lines, "```", ...note].join("\n");
}
