/** What the graph tab draws, before it has a place: cards, the frames around them, and edges. */
import type { Op, Opaque, OpEdge } from "../../common/model/graph.ts";
import type { AssetNode } from "../assets/asset-index.ts";

export type Subject =
  | { kind: "asset"; node: AssetNode }
  /** A mapped op runs once for each value of a dynamic output. */
  | { kind: "op"; op: Op; mapped: boolean }
  | { kind: "opaque"; opaque: Opaque }
  /** A folded frame, which stands for all the cards inside it. */
  | { kind: "folded"; cards: Card[] };

/** An asset group, or a graph nested in a job. */
export interface Frame {
  id: string;
  parent?: string;
  title: string;
}

export interface Card extends Frame {
  subject: Subject;
  /** Another asset of its group has the same name under another prefix. */
  needsPrefix?: boolean;
}

export interface Edge {
  from: string;
  to: string;
  flow: OpEdge["flow"];
  /** How many it stands for, if it meets a folded frame. */
  count?: number;
}

export interface Diagram {
  cards: Card[];
  /** Outer frames come before those inside them. */
  frames: Frame[];
  edges: Edge[];
}

/** Turns each of the given frames into one card, which takes over the edges of its contents. */
export function fold(diagram: Diagram, folded: ReadonlySet<string>): Diagram {
  const standIns = new Map<string | undefined, { id: string; cards: Card[] }>();
  const cards: Card[] = [];
  const frames: Frame[] = [];
  for (const frame of diagram.frames) {
    const outer = standIns.get(frame.parent);
    if (outer) {
      standIns.set(frame.id, outer);
    } else if (folded.has(frame.id)) {
      const inside: Card[] = [];
      standIns.set(frame.id, { id: frame.id, cards: inside });
      cards.push({ ...frame, subject: { kind: "folded", cards: inside } });
    } else {
      frames.push(frame);
    }
  }
  for (const card of diagram.cards) {
    const standIn = standIns.get(card.parent);
    if (standIn) standIns.set(card.id, standIn);
    (standIn?.cards ?? cards).push(card);
  }
  const edges = new Map<string, Edge>();
  for (const edge of diagram.edges) {
    const from = standIns.get(edge.from)?.id ?? edge.from;
    const to = standIns.get(edge.to)?.id ?? edge.to;
    const pair = `${from}\n${to}`;
    const { flow = "plain", count = 0 } = edges.get(pair) ?? {};
    if (from !== to)
      edges.set(pair, { from, to, flow: flow === "plain" ? edge.flow : flow, count: count + 1 });
  }
  return { cards, frames, edges: [...edges.values()] };
}

/** A folded frame stands for all the cards inside it, however deep. */
export function membersOf(card: Card): Card[] {
  return card.subject.kind === "folded" ? card.subject.cards : [card];
}

export function idsIn(card: Card): string[] {
  return membersOf(card).map(({ id }) => id);
}
