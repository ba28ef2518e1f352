/** A dbt manifest, and the common part of dbt's selection syntax. */
import { wildcardPattern } from "../python/wildcards.ts";

export interface ManifestNode {
  name?: string;
  resource_type?: string;
  source_name?: string;
  description?: string;
  fqn?: string[];
  tags?: string[];
  original_file_path?: string;
  meta?: { dagster?: { group?: unknown } };
  config?: Record<string, unknown>;
  depends_on?: { nodes?: string[] };
}

export interface Manifest {
  nodes: Record<string, ManifestNode>;
  sources: Record<string, ManifestNode>;
}

type Test = (node: ManifestNode) => boolean;

const isEphemeral: Test = (node) => node.config?.materialized === "ephemeral";
const isAsset: Test = (node) =>
  ["model", "seed", "snapshot"].includes(node.resource_type ?? "") && !isEphemeral(node);

/** The nodes that become assets. Gives nothing for syntax that is not modelled, such as `+model`. */
export function selectNodes(
  manifest: Manifest,
  select: string | undefined,
  exclude: string | undefined,
): { node: ManifestNode; parents: ManifestNode[] }[] | undefined {
  const [wanted, unwanted] = [select, exclude].map((text) =>
    text === undefined ? undefined : parseUnion(text),
  );
  if (!wanted || !unwanted) return undefined;
  // An ephemeral model is no asset, so its own parents take its place.
  const parentsOf = (node: ManifestNode, seen: Set<ManifestNode>): ManifestNode[] =>
    (node.depends_on?.nodes ?? []).flatMap((id) => {
      const parent = manifest.nodes[id] ?? manifest.sources[id];
      if (!parent || seen.has(parent)) return [];
      seen.add(parent);
      return isEphemeral(parent) ? parentsOf(parent, seen) : [parent];
    });
  return Object.values(manifest.nodes)
    .filter((node) => isAsset(node) && wanted(node) && !unwanted(node))
    .map((node) => ({ node, parents: parentsOf(node, new Set()) }));
}

/** Spaces mean "or", and commas "and". */
function parseUnion(text: string): Test | undefined {
  const union = text
    .split(/\s+/)
    .filter(Boolean)
    .map((part) => part.split(",").map(parseMethod));
  if (union.flat().includes(undefined)) return undefined;
  return (node) => union.some((tests) => tests.every((test) => test?.(node)));
}

function parseMethod(text: string): Test | undefined {
  const [, method = "fqn", value] = /^(?:([\w.]+):)?([\w.*/-]+)$/.exec(text) ?? [];
  if (value === undefined) return undefined;
  const pattern = wildcardPattern(value);
  if (method === "tag") return ({ tags }) => !!tags?.some((tag) => pattern.test(tag));
  if (method === "resource_type") return (node) => node.resource_type === value;
  if (method === "package") return ({ fqn }) => fqn?.[0] === value;
  if (method.startsWith("config."))
    return ({ config }) => config?.[method.slice("config.".length)] === value;
  if (method === "path" || value.includes("/"))
    return (node) => `${node.original_file_path ?? ""}/`.startsWith(`${value.replace(/\/$/, "")}/`);
  if (method !== "fqn") return undefined;
  const prefix = wildcardPattern(`${value}.*`);
  return ({ fqn = [], name }) =>
    name === value ||
    [fqn, fqn.slice(1)].some(
      (parts) => pattern.test(parts.join(".")) || prefix.test(parts.join(".")),
    );
}
