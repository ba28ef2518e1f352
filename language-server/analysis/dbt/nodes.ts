/** A dbt project as a graph. Each node has the properties that dbt's manifest would give it. */
import type { Unknown } from "../evaluator/values.ts";
import type { Data, Mapping } from "../jinja/engine.ts";
import type { Place, Source } from "../syntax/source.ts";
import type { Package } from "./packages.ts";

export interface DbtGraph {
  name: string;
  adapter: string | undefined;
  /** Absent if it was read from a manifest alone. */
  project?: { root: Package; packages: Package[]; macroFiles: Source[] };
  nodes: Map<string, DbtNode>;
  selectors: Data[];
  groups: Mapping[];
  /** Why there may be more nodes than these. */
  gaps: Unknown[];
  /** The YAML files that do not parse. */
  broken: Place[];
  /** The node in dbt's last manifest, if that still holds. It is large, so it is only read for this. */
  stored?: (node: Pick<DbtNode, "properties" | "describedAt">) => DbtNode | undefined;
}

export interface DbtNode {
  properties: Properties;
  /** Its name in a YAML file or a block, or else the start of its file. */
  at: Place;
  parents: DbtNode[];
  /** Set if it may have more parents. */
  gap?: Unknown;
  references: LinkedReference[];
  /** Where a schema file describes it. */
  describedAt?: Place;
}

/** A text among these may be `unread`. */
export interface Properties extends Mapping {
  unique_id: string;
  resource_type: string;
  name: string;
  package_name: string;
  fqn: string[];
  original_file_path: string;
  config: Mapping;
  tags: string[];
}

/** A call of `ref` or `source`. */
export interface Reference {
  kind: "ref" | "source";
  name: string;
  /** The package of a model, or the source of a table. */
  owner?: string;
  version?: string;
  /** Each place that spells the name. A computed name has none. */
  places: Place[];
}

export interface LinkedReference extends Reference {
  target: DbtNode | "missing" | "unsure";
}

export function isBuilt({ properties }: DbtNode): boolean {
  return ["model", "seed", "snapshot"].includes(properties.resource_type);
}

export const isTest = ({ properties }: DbtNode): boolean => properties.resource_type === "test";

export const isSource = ({ properties }: DbtNode): boolean => properties.resource_type === "source";
