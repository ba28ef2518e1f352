import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Asset, OpEdge } from "../../common/model/graph.ts";
import { indexAssets } from "../assets/asset-index.ts";
import { anyAssets, asset, graphOf, warehouse } from "../testing/graphs.ts";
import { cardAppearance } from "./card-appearance.ts";
import { cardsAmong, fold, type Diagram } from "./diagram.ts";
import { placeInColumns } from "./layout/columns.ts";
import { placeWithDagre } from "./layout/dagre.ts";
import { contains, overlap } from "./layout/geometry.ts";
import { layOut } from "./layout/layout.ts";
import type { Flow } from "./layout/shape.ts";
import { assetDiagram, opDiagram } from "./make-diagram.ts";
import type { Palette } from "./palette.ts";
import { sceneOf, shapeOf, type Scene } from "./scene.ts";
import { svgOf } from "./svg.ts";

function diagramOf(assets: Asset[]) {
  const index = indexAssets(graphOf(assets));
  return assetDiagram(index, new Set(index.keys()), []);
}

const place = (diagram: Diagram, flow: Flow = "right", layout = layOut) =>
  sceneOf(diagram, flow, layout(shapeOf(diagram, flow)));

function faultsOf({ cards, frames }: Scene) {
  const all = [...frames, ...cards];
  return all.flatMap((item, position) => {
    const parent = frames.find(({ id }) => id === item.parent);
    const siblings = all.slice(0, position).filter((other) => other.parent === item.parent);
    return [
      ...(Number.isFinite(item.box.x + item.box.y) ? [] : [`${item.id} has no place`]),
      ...(parent && !contains(parent.box, item.box) ? [`${item.id} is outside its frame`] : []),
      ...siblings
        .filter(({ box }) => overlap(box, item.box))
        .map(({ id }) => `${id} covers ${item.id}`),
    ];
  });
}

const fan = opDiagram(
  ["split", "each.clean", "each.deep.score", "total", "mail"].map((name) => ({ name })),
  [
    { from: "split", to: "each.clean", flow: "map" },
    { from: "each.clean", to: "each.deep.score", flow: "plain" },
    { from: "each.deep.score", to: "total", flow: "collect" },
    { from: "total", to: "mail", flow: "plain" },
  ] satisfies OpEdge[],
);

describe.each(Object.entries({ placeWithDagre, placeInColumns }))("%s", (_, layout) => {
  test("keeps everything apart and inside its frame, whatever the edges", () => {
    const property = fc.property(
      anyAssets,
      fc.constantFrom<Flow>("right", "down"),
      (assets, flow) => {
        expect(faultsOf(place(diagramOf(assets), flow, layout))).toEqual([]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each([
    ["right", "x"],
    ["down", "y"],
  ] as const)("leads edges %s through nested graphs", (flow, axis) => {
    const scene = place(fan, flow, layout);
    expect(faultsOf(scene)).toEqual([]);
    for (const { points } of scene.routes)
      expect(points.at(-1)![axis]).toBeGreaterThan(points[0]![axis]);
  });
});

test("a huge graph comes out about as wide as a screen is, for its height", () => {
  const chain = Array.from({ length: 5_000 }, (_, n) => asset(`a${n}`, [`a${n - 1}`]));
  const apart = chain.map(({ key }) => asset(key));
  for (const assets of [chain, apart, warehouse(5_000, 50).assets]) {
    const { width, height } = place(diagramOf(assets)).bounds;
    expect(width / height).toSatisfy((ratio: number) => ratio > 0.5 && ratio < 5);
  }
});

test("ops between a map and its collect are marked", () => {
  const mapped = fan.cards.filter((card) => cardAppearance(card, new Map()).words === "mapped");
  expect(mapped.map(({ title }) => title)).toEqual(["clean", "score"]);
});

test("a folded graph takes over the edges of all inside it", () => {
  const { cards, frames, edges } = fold(fan, new Set(fan.frames.map(({ id }) => id)));
  const title = (id: string) => cards.find((card) => card.id === id)!.title;
  expect(frames).toEqual([]);
  expect(cardAppearance(cards[0]!, new Map()).words).toBe("2 ops");
  expect(edges.map(({ from, to, flow }) => `${title(from)} ${flow} ${title(to)}`)).toEqual([
    "split map each",
    "each collect total",
    "total plain mail",
  ]);
});

test("selecting a folded graph selects the ops of the graphs inside it too", () => {
  const outer = new Set([fan.frames[0]!.id]);
  const titles = (ids: Set<string>) => cardsAmong(fold(fan, outer), ids).map(({ title }) => title);
  expect(titles(outer)).toEqual(["clean", "score"]);
  expect(titles(new Set(["op each.clean", "op mail"]))).toEqual(["clean", "mail"]);
});

test("names stay text in an exported file", () => {
  const scene = place(diagramOf([asset("<b>&\u0001")]));
  const svg = svgOf({ scene, appearances: new Map(), palette: { font: '"Segoe UI"' } as Palette });
  expect(svg).toContain(">&#60;b&#62;&#38; </text>");
  expect(svg).toContain('font-family="&#34;Segoe UI&#34;"');
});
