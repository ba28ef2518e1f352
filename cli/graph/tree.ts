/** The graph for people: each asset or op under what it is made from. */
import { relative } from "node:path";
import { addTo } from "../../common/collections.ts";
import { counted } from "../../common/model/counted.ts";
import { describeJobSize, type Asset, type Graph, type Job } from "../../common/model/graph.ts";
import { colors } from "../terminal/colors.ts";

interface Item {
  name: string;
  parents: string[];
  notes: string[];
}

// A long chain would otherwise march off the right edge. Past this it starts again at the left.
const maxDepth = 12;

export function graphAsTree(name: string, graph: Graph, top: string): string {
  const checkCounts = new Map<string, number>();
  for (const { asset } of graph.checks) checkCounts.set(asset, (checkCounts.get(asset) ?? 0) + 1);
  const sections: [string, string[]][] = [
    [
      "Assets",
      forest(graph.assets.map((asset) => assetItem(asset, checkCounts.get(asset.key) ?? 0))),
    ],
    ["Jobs", graph.jobs.flatMap(jobLines)],
    [
      "Schedules",
      graph.schedules.map((each) =>
        line(each.name, [...each.cron, each.timezone ?? "", each.job ? `runs ${each.job}` : ""]),
      ),
    ],
    [
      "Sensors",
      graph.sensors.map((each) =>
        line(
          each.name,
          each.jobs.map((job) => `runs ${job}`),
        ),
      ),
    ],
    [
      "Not readable from source (--loaded runs the code, and shows these too)",
      graph.unknown.map(({ label, reason, span }) =>
        line(label, [`${relative(top, span.file)}:${span.start.line + 1}`, reason]),
      ),
    ],
  ];
  const shown = sections
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [colors.bold(title), ...indent(lines)].join("\n"));
  return [colors.underline(name), ...(shown.length > 0 ? shown : ["No definitions."])].join("\n\n");
}

function assetItem(
  { key, deps, hasUnreadDeps, group, execution, partitions }: Asset,
  checks: number,
): Item {
  const notes = [
    execution === "materializable" ? "" : execution,
    group === "default" ? "" : `group ${group}`,
    partitions?.summary ?? "",
    hasUnreadDeps ? "may read more" : "",
    checks > 0 ? counted(checks, "check") : "",
  ];
  return { name: key, parents: deps.filter((dep) => dep !== key), notes };
}

function jobLines(job: Job): string[] {
  if (job.kind === "assets")
    return [line(job.name, [job.assets.length > 0 || job.unsure ? describeJobSize(job) : ""])];
  const items = job.ops.map(({ name }) => {
    const edges = job.edges.filter(({ to }) => to === name);
    return {
      name,
      parents: edges.map(({ from }) => from),
      notes: edges.map(({ flow }) => (flow === "plain" ? "" : flow)),
    };
  });
  return [job.name, ...indent(forest(items))];
}

/** An item is drawn once, under its first parent, and names any others. */
function forest(items: Item[]): string[] {
  const children = new Map<string | undefined, Item[]>();
  for (const item of items) addTo(children, item.parents[0], item);
  const lines: string[] = [];
  const drawn = new Set<Item>();
  const draw = (item: Item, own: string, below: string, depth: number): void => {
    if (drawn.has(item)) return;
    drawn.add(item);
    const others = item.parents.slice(depth > 0 ? 1 : 0);
    lines.push(
      own +
        line(item.name, [
          ...item.notes,
          others.length > 0 ? `${depth > 0 ? "also " : ""}from ${others.join(", ")}` : "",
        ]),
    );
    const next = depth < maxDepth ? (children.get(item.name) ?? []) : [];
    for (const [index, child] of next.entries()) {
      const isLast = index === next.length - 1;
      draw(child, below + (isLast ? "└─ " : "├─ "), below + (isLast ? "   " : "│  "), depth + 1);
    }
  };
  for (const item of [...(children.get(undefined) ?? []), ...items]) draw(item, "", "", 0);
  return lines;
}

function line(name: string, notes: string[]): string {
  const shown = notes.filter(Boolean);
  return shown.length > 0 ? `${name}  ${colors.dim(shown.join(" · "))}` : name;
}

const indent = (lines: string[]): string[] => lines.map((each) => `  ${each}`);
