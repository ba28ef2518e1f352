/** The graph as a Mermaid flowchart: a box for each group of assets, and one for each op job. */
import type { Graph } from "../../common/model/graph.ts";

export function graphAsMermaid({ assets, jobs, unknown }: Graph): string {
  // Names may hold any character, so nodes go by number.
  const ids = new Map<string, string>();
  const idOf = (name: string): string =>
    ids.get(name) ?? ids.set(name, `n${ids.size}`).get(name) ?? "";
  const lines = ["flowchart LR"];
  const box = (id: string, title: string, inside: string[]): void => {
    lines.push(
      `  subgraph ${idOf(id)}[${quoted(title)}]`,
      ...inside.map((line) => `    ${line}`),
      "  end",
    );
  };

  for (const group of new Set(assets.map((asset) => asset.group))) {
    const nodes = assets
      .filter((asset) => asset.group === group)
      .map(
        ({ key, execution }) =>
          idOf(`asset ${key}`) +
          (execution === "external" ? `([${quoted(key)}])` : `[${quoted(key)}]`),
      );
    box(`group ${group}`, group, nodes);
  }
  for (const { key, deps } of assets) {
    for (const dep of deps) lines.push(`  ${idOf(`asset ${dep}`)} --> ${idOf(`asset ${key}`)}`);
  }
  for (const job of jobs) {
    if (job.kind !== "ops") continue;
    const opId = (name: string): string => idOf(`op ${job.name} ${name}`);
    const nodes = job.ops.map(({ name }) => `${opId(name)}[${quoted(name)}]`);
    const edges = job.edges.map(
      ({ from, to, flow }) => `${opId(from)} -->${flow === "plain" ? "" : `|${flow}|`} ${opId(to)}`,
    );
    box(`job ${job.name}`, job.name, [...nodes, ...edges]);
  }
  for (const [index, { label }] of unknown.entries())
    lines.push(`  ${idOf(`unknown ${index}`)}{{${quoted(`${label} (not read)`)}}}`);
  return lines.join("\n");
}

/** Mermaid would read a directive after `%%`, a formula after `$$`, and an icon in `fa:fa-x`. */
export function quoted(text: string): string {
  return `"${text.replace(/["#<>&`\n\r%$*\\]|:(?=fa-)/g, (letter) => `#${letter.charCodeAt(0)};`)}"`;
}
