/** What stops dbt from parsing a project, and so Dagster from loading it. */
import { cachedBy } from "../../../common/collections.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { textIn } from "../../analysis/dbt/data.ts";
import {
  isBuilt,
  isSource,
  type DbtGraph,
  type DbtNode,
  type Reference,
} from "../../analysis/dbt/nodes.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { checkYamlSyntax, yamlTreeOf } from "../config/yaml-text.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";

export function dbtMistakes({ repository, sources }: LocationContext): Finding[] {
  const graphs = new Set(repository.assetDefinitions.flatMap(({ dbt }) => dbt?.graph ?? []));
  return [...graphs].flatMap((graph) => mistakesIn(graph, sources));
}

// Each suggestion searches all names, and a renamed source may have thousands of users.
const maxSuggestions = 50;

const mistakesIn = cachedBy((graph: DbtGraph, sources: Sources): Finding[] => {
  if (graph.broken.length > 0)
    return graph.broken.flatMap(({ source }) => checkYamlSyntax(yamlTreeOf(source)));
  const nodes = [...graph.nodes.values()];
  // dbt only warns of a test that names nothing, and drops it.
  const missing = nodes
    .filter(isBuilt)
    .flatMap((node) =>
      node.references.filter(({ target }) => target === "missing").map((each) => ({ node, each })),
    );
  return missing.flatMap(({ node, each }, index) => {
    const { message, meant } = describe(each, index < maxSuggestions ? nodes : []);
    if (each.places.length === 0) return finding("unknown-dbt-reference", node.at, message);
    return each.places.map((at) =>
      finding("unknown-dbt-reference", at, message, sources.rename(spanOf(at), each.name, meant)),
    );
  });
});

function describe(
  { kind, name, owner, version }: Reference,
  nodes: DbtNode[],
): { message: string; meant?: string } {
  const nameOf = ({ properties }: DbtNode): string => properties.name;
  if (kind === "ref") {
    const found = nearest(name, nodes.filter(isBuilt).map(nameOf));
    if (found === name && version !== undefined)
      return { message: `\`${name}\` has no version ${version}.` };
    const meant = found === name ? undefined : found;
    const place = owner === undefined ? "The dbt project" : `\`${owner}\``;
    return {
      message: `${place} has no model, seed or snapshot \`${name}\`.${didYouMean(meant)}`,
      meant,
    };
  }
  const tables = nodes.filter(isSource);
  const sourceOf = ({ properties }: DbtNode): string => textIn(properties.source_name) ?? "";
  const siblings = tables.filter((table) => sourceOf(table) === owner);
  if (siblings.length === 0 && nodes.length > 0)
    return {
      message: `The dbt project has no source \`${owner}\`.${didYouMean(nearest(owner ?? "", tables.map(sourceOf)))}`,
    };
  const meant = nearest(name, siblings.map(nameOf));
  return {
    message: `The source \`${owner}\` has no table \`${name}\`.${didYouMean(meant)}`,
    meant,
  };
}
