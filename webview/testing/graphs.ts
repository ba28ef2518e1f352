/** Made-up definitions for tests and benchmarks of drawing. */
import * as fc from "fast-check";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Asset, Graph } from "../../common/model/graph.ts";

export function asset(key: string, deps: string[] = [], more: Partial<Asset> = {}): Asset {
  const plain = { group: "default", kinds: [], owners: [], tags: {}, resources: [] };
  return {
    ...plain,
    execution: "materializable",
    key: key as AssetKey,
    deps: deps as AssetKey[],
    ...more,
  };
}

export function graphOf(assets: Asset[], more: Partial<Graph> = {}): Graph {
  const none = { checks: [], jobs: [], schedules: [], sensors: [], resources: [], unknown: [] };
  return { ...none, assets, ...more };
}

/** Equal groups of assets in layers. An asset reads two of the layer before, in or out of its group. */
export function warehouse(size: number, groups: number): Graph {
  const perGroup = size / groups;
  const perLayer = Math.ceil(Math.sqrt(perGroup) * 2);
  const name = (index: number) => `domain_${Math.floor(index / perGroup)}/table_${index}`;
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48_271) % 2_147_483_647) % limit;
  const assets = Array.from({ length: size }, (_, index) => {
    const place = index % perGroup;
    const layerStart = index - (place % perLayer);
    const read = () =>
      place >= perLayer ? layerStart - 1 - below(perLayer) : below(index - place);
    const deps =
      index >= perLayer && (place >= perLayer || below(10) === 0) ? [read(), read()] : [];
    return asset(name(index), deps.map(name), {
      group: `domain_${Math.floor(index / perGroup)}`,
      kinds: ["duckdb"],
    });
  });
  return graphOf(assets);
}

/** Sixty assets. Ten staged tables feed four groups, so most edges meet in one gutter. */
export function marts(): Graph {
  const ten = [...Array(10).keys()];
  const mart = (group: string, shift: number): Asset[] =>
    ten.map((n) => {
      const second = n % 3 === 0 ? `staging_${(n + shift + 3) % 10}` : `${group}_${n - 1}`;
      return asset(`${group}_${n}`, [`staging_${n}`, second], { group });
    });
  return graphOf([
    ...ten.map((n) => asset(`raw_${n}`, [], { group: "raw" })),
    ...ten.map((n) => asset(`staging_${n}`, [`raw_${n}`], { group: "staging" })),
    ...["sales", "finance", "marketing", "ml"].flatMap(mart),
  ]);
}

/** Any small set of assets in up to three groups. Cycles, self-edges and unknown keys included. */
export const anyAssets = fc
  .array(fc.record({ deps: fc.array(fc.nat(13), { maxLength: 3 }), group: fc.nat(2) }), {
    minLength: 1,
    maxLength: 12,
  })
  .map((specs) =>
    specs.map(({ deps, group }, index) =>
      asset(
        `a${index}`,
        deps.map((dep) => `a${dep}`),
        { group: `g${group}` },
      ),
    ),
  );
