import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Asset, OpEdge } from "../../common/model/graph.ts";
import { indexAssets } from "../assets/asset-index.ts";
import { anyAssets, asset, graphOf, marts, warehouse } from "../testing/graphs.ts";
import { lookOf } from "./card-appearance.ts";
import { labelOf } from "./card-size.ts";
import { fold, idsIn, type Diagram } from "./diagram.ts";
import { placeInColumns } from "./layout/columns.ts";
import { boundsOf, centreOf, contains, grown, overlap } from "./layout/geometry.ts";
import { layOut } from "./layout/layout.ts";
import { legibleScale, type Request, type Style } from "./layout/shape.ts";
import { assetDiagram, opDiagram } from "./make-diagram.ts";
import { openingOf, roomIn } from "./opening.ts";
import type { Palette } from "./palette.ts";
import { sceneOf, shapeOf, type Scene } from "./scene.ts";
import { svgOf } from "./svg.ts";

function diagramOf(assets: Asset[]) {
  const index = indexAssets(graphOf(assets));
  return assetDiagram(index, new Set(index.keys()), []);
}

const tab = { width: 1250, height: 700 };
const idle = { statuses: new Map() };
const measure = (text: string) => 7 * text.length;

function place(diagram: Diagram, wishes: Partial<Request> = {}, layout = layOut) {
  const shape = shapeOf(diagram, measure);
  return sceneOf(diagram, layout({ shape, room: roomIn(tab), ...wishes }));
}

const inColumns = ({ shape, flow = "right", density = "compact" }: Request) =>
  placeInColumns(shape, { flow, density });

const anyWishes = fc.record({
  flow: fc.constantFrom<Style["flow"]>("right", "down"),
  density: fc.constantFrom<Style["density"]>("detailed", "compact"),
  room: fc.record({
    width: fc.integer({ min: 1, max: 2000 }),
    height: fc.integer({ min: 1, max: 1000 }),
  }),
});

/** Up to 24 ops in nested graphs, with any edges. Some of the graphs may be folded. */
const anyJob = fc
  .record({
    homes: fc.array(fc.constantFrom("", "a.", "a.b.", "a.c.", "d.", "d.e.f.", "g."), {
      minLength: 1,
      maxLength: 24,
      size: "max",
    }),
    pairs: fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 36, size: "max" }),
    folded: fc.subarray(["graph .a", "graph .a.b", "graph .d.e", "graph .g"]),
  })
  .map(({ homes, pairs, folded }) => {
    const names = homes.map((home, n) => `${home}op${"_".repeat(n % 7)}${n}`);
    const edges = pairs.map<OpEdge>((ends) => {
      const [from, to] = ends.map((end) => names[end % names.length]!);
      return { from: from!, to: to!, flow: "plain" };
    });
    const ops = names.map((name) => ({ name }));
    return fold(opDiagram(ops, edges), new Set(folded));
  });

const anyDiagram = fc.oneof(anyAssets.map(diagramOf), anyJob);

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

describe.each(Object.entries({ layOut, inColumns }))("%s", (_, layout) => {
  test("keeps everything apart and inside its frame, whatever the edges", async () => {
    const property = fc.property(anyDiagram, anyWishes, (diagram, wishes) => {
      expect(faultsOf(place(diagram, wishes, layout))).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 80 });
  });

  test.each([
    ["right", "x"],
    ["down", "y"],
  ] as const)("leads edges %s through nested graphs", (flow, axis) => {
    const scene = place(fan, { flow }, layout);
    expect(faultsOf(scene)).toEqual([]);
    for (const { points } of scene.routes)
      expect(points.at(-1)![axis]).toBeGreaterThan(points[0]![axis]);
  });
});

test("an edge joins its own two cards, and passes behind none", async () => {
  const property = fc.property(anyDiagram, anyWishes, (diagram, wishes) => {
    const { cards, routes } = place(diagram, wishes);
    for (const { from, to, points } of routes) {
      const ends = [points[0]!, points.at(-1)!].map(
        (end) => cards.find(({ box }) => contains(grown(box, 1), boundsOf([end])))?.id,
      );
      expect(ends).toEqual([from, to]);
      // A curve stays within the box of its ends.
      const pieces = points.slice(1).map((point, n) => boundsOf([points[n]!, point]));
      const hiding = cards.filter(({ box }) =>
        pieces.some((each) => overlap(grown(box, -1), each)),
      );
      expect(hiding).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 80 });
});

test("edges run along one line only if they share a source or a target", async () => {
  const property = fc.property(anyDiagram, anyWishes, (diagram, wishes) => {
    const stretches = place(diagram, wishes).routes.flatMap((route) =>
      route.points.slice(2, -2).map(({ x, y }) => ({ ...route, place: `${x} ${y}` })),
    );
    for (const sharing of Map.groupBy(stretches, ({ place }) => place).values()) {
      const counts = (["from", "to"] as const).map(
        (end) => new Set(sharing.map((e) => e[end])).size,
      );
      expect(counts).toContain(1);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 80 });
});

test("of two groups that read each other, the one that reads more comes second", () => {
  const diagram = diagramOf([
    asset("back", ["m0"], { group: "staging" }),
    asset("s", [], { group: "staging" }),
    ...["m0", "m1", "m2"].map((key) => asset(key, ["s"], { group: "marts" })),
  ]);
  const { cards } = place(fold(diagram, new Set(["group marts", "group staging"])), {
    flow: "right",
  });
  const titles = cards.toSorted((a, b) => a.box.x - b.box.x).map(({ title }) => title);
  expect(titles).toEqual(["staging", "marts"]);
});

const many = (count: number, each: (n: number) => Asset[]) =>
  Array.from({ length: count }, (_, n) => each(n)).flat();

test.each(
  Object.entries({
    "in six groups": marts().assets,
    "with no edges": many(60, (n) => [asset(`table_${n}`)]),
    "in pairs": many(30, (n) => [asset(`raw_${n}`), asset(`clean_${n}`, [`raw_${n}`])]),
    "from one source": [asset("root"), ...many(59, (n) => [asset(`report_${n}`, ["root"])])],
    "in twenty groups": many(60, (n) => [
      asset(`table_${n}`, n % 3 ? [`table_${n - 1}`] : [], { group: `g${Math.floor(n / 3)}` }),
    ]),
  }),
)("sixty assets %s open whole, legible, and filling the tab", (_, assets) => {
  const scene = place(diagramOf(assets));
  const { centre, scale } = openingOf(scene, {}, tab);
  expect(centre).toEqual(centreOf(scene.bounds));
  expect(scale).toBeGreaterThanOrEqual(0.8);
  for (const side of ["width", "height"] as const)
    expect((scale * scene.bounds[side]) / tab[side]).toSatisfy((s: number) => s > 0.7 && s <= 1);
});

test("a few assets get detailed cards, and a chain turns to suit a narrow tab", () => {
  const chain = diagramOf(many(5, (n) => [asset(`a${n}`, [`a${n - 1}`])]));
  expect(place(chain)).toMatchObject({ flow: "right", density: "detailed" });
  expect(place(chain, { room: { width: 400, height: 700 } })).toMatchObject({
    flow: "down",
    density: "detailed",
  });
});

test("a graph too large for its tab opens on legible cards, unless all of it is asked for", () => {
  const scene = place(diagramOf(warehouse(500, 5).assets));
  const shownBy = (aim: object) => {
    const { centre, scale } = openingOf(scene, aim, tab);
    const [width, height] = [tab.width / scale, tab.height / scale];
    const view = { x: centre.x - width / 2, y: centre.y - height / 2, width, height };
    return { scale, cards: scene.cards.filter(({ box }) => contains(view, box)) };
  };
  const last = scene.cards.at(-1)!;
  expect(shownBy({}).scale).toBeGreaterThanOrEqual(legibleScale);
  expect(shownBy({}).cards.length).toBeGreaterThan(30);
  expect(shownBy({ at: last.id }).cards).toContain(last);
  expect(shownBy({ at: last.parent }).cards.map(({ parent }) => parent)).toContain(last.parent);
  expect(shownBy({ whole: true }).cards).toHaveLength(500);
});

test("a compact card keeps its prefix only where its group has a namesake", () => {
  const { cards } = diagramOf([
    asset("eu/orders"),
    asset("us/orders"),
    asset("us/refunds"),
    asset("raw/refunds", [], { group: "raw" }),
  ]);
  const labels = cards.map((card) => Object.values(labelOf(card, "compact")).join(""));
  expect(labels).toEqual(["eu/orders", "us/orders", "refunds", "refunds"]);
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
  const mapped = fan.cards.filter((card) => lookOf(card, idle).words === "mapped");
  expect(mapped.map(({ title }) => title)).toEqual(["clean", "score"]);
});

test("a folded graph takes over the edges of all inside it", () => {
  const { cards, frames, edges } = fold(fan, new Set(fan.frames.map(({ id }) => id)));
  const title = (id: string) => cards.find((card) => card.id === id)!.title;
  expect(frames).toEqual([]);
  expect(lookOf(cards[0]!, idle).words).toBe("2 ops");
  expect(edges.map(({ from, to, flow }) => `${title(from)} ${flow} ${title(to)}`)).toEqual([
    "split map each",
    "each collect total",
    "total plain mail",
  ]);
});

test("a folded graph stands for the ops of the graphs inside it too", () => {
  const [each] = fold(fan, new Set([fan.frames[0]!.id])).cards;
  expect(idsIn(each!)).toEqual(["op each.clean", "op each.deep.score"]);
});

test("names stay text in an exported file", () => {
  const scene = place(diagramOf([asset("<b>&\u0001")]));
  const svg = svgOf({ scene, looks: new Map(), palette: { font: '"Segoe UI"' } as Palette });
  expect(svg).toContain(">&#60;b&#62;&#38; </text>");
  expect(svg).toContain('font-family="&#34;Segoe UI&#34;"');
});

test("a slash inside a part does not end a key's prefix", () => {
  const [card] = diagramOf([asset("s3/raw\\/orders.csv")]).cards;
  expect(labelOf(card, "detailed")).toEqual({ prefix: "s3/", name: "raw\\/orders.csv" });
});
