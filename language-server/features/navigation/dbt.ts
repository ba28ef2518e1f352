/** Where a dbt project names its own nodes: in `ref` and `source`, and in its schema files. */
import { cachedBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Repository } from "../../analysis/dagster/repository.ts";
import { isSource, type DbtNode } from "../../analysis/dbt/nodes.ts";
import type { Place } from "../../analysis/syntax/source.ts";

interface NodeMention {
  at: Place;
  node: DbtNode;
  /** An ephemeral model has none, and neither has one that no asset needs. */
  key: AssetKey | undefined;
}

export const nodeMentions = cachedBy(({ assets, assetDefinitions }: Repository): NodeMention[] => {
  const uses = assetDefinitions.flatMap(({ dbt }) => dbt ?? []);
  // A key may have been changed since it was translated.
  const finalKeys = new Map(assets.map(({ spec, key }) => [spec.at, key]));
  const keyOf = (node: DbtNode): AssetKey | undefined =>
    finalKeys.get(node.at) ?? uses.map(({ keys }) => keys.get(node)).find(Boolean);
  const nodes = [...new Set(uses.map(({ graph }) => graph))].flatMap((graph) => [
    ...graph.nodes.values(),
  ]);
  return nodes.flatMap((node) => [
    ...(node.describedAt ? [{ at: node.describedAt, node, key: keyOf(node) }] : []),
    ...node.references.flatMap(({ target, places }) =>
      typeof target === "string"
        ? []
        : places.map((at) => ({ at, node: target, key: keyOf(target) })),
    ),
  ]);
});

/** The entry of a source's table stands for the asset, unless something else defines that. */
export function declarationOf(repository: Repository, wanted: AssetKey): Place | undefined {
  return nodeMentions(repository).find(({ key, node }) => key === wanted && isSource(node))?.node
    .at;
}
