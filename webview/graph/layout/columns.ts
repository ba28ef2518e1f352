/**
 * The quick layout, for graphs of any size. Each frame is laid out by itself and then placed as one
 * block. A block goes in a column after those it reads, and keeps to their order.
 */
import { ranksOf } from "../../plain/ranks.ts";
import { boundsOf, transposed, type Box } from "./geometry.ts";
import { framePadding, portOf, type Placement, type Shape, type Style } from "./shape.ts";

const gap = { column: 72, row: 14, band: 120 };

interface Block extends Box {
  id: string;
  parent?: Block;
  children: Block[];
  /** Siblings only: an edge between frames' contents counts as one between the frames. */
  reads: Set<Block>;
}

export function placeInColumns({ cards, frames, edges }: Shape, style: Style): Placement {
  const { flow, density } = style;
  const orient =
    flow === "right"
      ? ({ x, y, width, height }: Box): Box => ({ x, y, width, height })
      : transposed;
  const blank = { x: 0, y: 0, width: 0, height: 0 };
  const root: Block = { ...blank, id: "", children: [], reads: new Set() };
  const blocks = new Map<string | undefined, Block>([[undefined, root]]);
  const sized = cards.map(({ id, parent, sizes }) => ({ id, parent, ...sizes[density] }));
  for (const item of [...frames, ...sized]) {
    const parent = blocks.get(item.parent);
    const size = orient({ ...blank, ...item });
    const block: Block = { ...blank, ...size, id: item.id, parent, children: [], reads: new Set() };
    parent?.children.push(block);
    blocks.set(item.id, block);
  }
  for (const { from, to } of edges) {
    const [sources, targets] = [ancestry(blocks.get(from)), ancestry(blocks.get(to))];
    const level = sources.findIndex((block, depth) => block !== targets[depth]);
    if (sources[level]) targets[level]?.reads.add(sources[level]);
  }

  const all = [...blocks.values()];
  for (const block of all.toReversed()) if (block.children.length > 0) arrange(block);
  const boxes = new Map<string, Box>();
  for (const block of all.slice(1)) {
    block.x += block.parent?.x ?? 0;
    block.y += block.parent?.y ?? 0;
    boxes.set(block.id, orient(block));
  }
  const paths = edges.map(({ from, to }) => {
    const start = portOf(boxes.get(from) ?? blank, flow, "out");
    const end = portOf(boxes.get(to) ?? blank, flow, "in");
    return [start, start, end, end];
  });
  return { ...style, boxes, paths };
}

function ancestry(block: Block | undefined): Block[] {
  return block ? [...ancestry(block.parent), block] : [];
}

/** Places a frame's children relative to it, and sizes it around them. */
function arrange(frame: Block): void {
  const { children } = frame;
  const area = children.reduce((sum, b) => sum + (b.width + gap.column) * (b.height + gap.row), 0);
  // Columns wrap, and so do rows of columns, or the overview would be one thin line.
  const maxHeight = Math.max(1600, Math.sqrt(area));
  const maxWidth = Math.max(4000, 2 * Math.sqrt(area));
  const margin = framePadding.top;
  let [x, top, bottom] = [margin, margin, margin];
  const placed = new Set<Block>();
  for (const rank of ranksOf(children, ({ reads }) => [...reads])) {
    const level = (block: Block): number => {
      const sources = [...block.reads].filter((source) => placed.has(source));
      return sources.reduce((sum, source) => sum + source.y, 0) / (sources.length || 1);
    };
    const levels = new Map(rank.map((block) => [block, level(block)]));
    rank.sort((a, b) => (levels.get(a) ?? 0) - (levels.get(b) ?? 0));
    for (const column of splitByHeight(rank, maxHeight)) {
      if (x > maxWidth) [x, top] = [margin, bottom + gap.band];
      let y = top;
      for (const block of column) {
        Object.assign(block, { x, y });
        placed.add(block);
        y += block.height + gap.row;
      }
      bottom = Math.max(bottom, y);
      x += boundsOf(column).width + gap.column;
    }
  }
  const bounds = boundsOf(children);
  frame.width = bounds.width + 2 * margin;
  frame.height = bounds.height + 2 * margin;
}

function splitByHeight(blocks: Block[], maxHeight: number): Block[][] {
  const columns: Block[][] = [];
  let height = Infinity;
  for (const block of blocks) {
    if (height + block.height > maxHeight) {
      columns.push([]);
      height = 0;
    }
    columns.at(-1)?.push(block);
    height += block.height + gap.row;
  }
  return columns;
}
