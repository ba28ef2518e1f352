/** Turns a graph of what reaches what into keys. Each node is hashed once, whoever reaches it. */
import { CodeKey, type CodePart } from "../../../common/model/code-key.ts";
import { isPauseDue } from "./pauses.ts";

export type Hash = (text: string) => string;

export interface Reached {
  parts?: CodePart[];
  next?: Reach[];
  /** Goes into the hash, though it is no part. */
  salt?: string;
  /** With `false`, what the nodes after it read does not count either. */
  readsOutside?: boolean;
}

/** A node of the graph. What it reaches is worked out when a key first needs it. */
export class Reach {
  /** It is let go with all that it holds, once there is a key. */
  expand: () => Reached;
  key: CodeKey | undefined;
  /** Set while its key is being worked out. */
  visit: Visit | undefined;

  constructor(expand: () => Reached) {
    this.expand = expand;
  }
}

const noNodes: Reach[] = [];
const noParts: CodePart[] = [];

interface Visit extends Reached {
  node: Reach;
  next: Reach[];
  position: number;
  lowest: number;
  nextEdge: number;
}

/** Tarjan's algorithm, with a stack of its own. Nodes that reach each other share one key. */
export function* keyOf(root: Reach, hash: Hash): Generator<void, CodeKey> {
  const open: Visit[] = [];
  const path: Visit[] = [];
  const enter = (node: Reach): void => {
    const position = open.length;
    const { parts, next = noNodes, salt, readsOutside } = node.expand();
    const visit = {
      node,
      parts,
      next,
      salt,
      readsOutside,
      position,
      lowest: position,
      nextEdge: 0,
    };
    node.visit = visit;
    open.push(visit);
    path.push(visit);
  };
  while (!root.key) {
    const visit = path[path.length - 1];
    const next = visit ? visit.next[visit.nextEdge++] : root;
    if (next?.key) continue;
    const earlier = next?.visit;
    if (next && !earlier) {
      enter(next);
      if (isPauseDue()) yield;
    } else if (visit && earlier) visit.lowest = Math.min(visit.lowest, earlier.position);
    else if (visit) {
      path.pop();
      const parent = path[path.length - 1];
      if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
      if (visit.lowest === visit.position) close(open.splice(visit.position), hash);
    }
  }
  return root.key;
}

const nothing = new CodeKey("", false, []);

const expanded = (): Reached => ({});

function close(members: Visit[], hash: Hash): void {
  const own =
    members.length === 1
      ? (members[0]?.parts ?? noParts)
      : members.flatMap(({ parts = noParts }) => parts);
  const lines: string[] = [];
  const found: CodeKey[] = [];
  let readsOutside = false;
  for (const member of members) {
    if (member.salt) lines.push(member.salt);
    readsOutside ||= member.readsOutside === true;
    for (const { key } of member.next) {
      if (!key || key === nothing) continue;
      found.push(key);
      readsOutside ||= member.readsOutside ?? key.readsOutside;
    }
  }
  const shared = distinct(found);
  let key = shared[0] ?? nothing;
  const isEmpty = own.length + lines.length === 0;
  if (!isEmpty || shared.length > 1 || readsOutside !== key.readsOutside) {
    for (const part of own) lines.push(`${part.file} ${part.name} ${part.hash}`);
    for (const inner of shared) if (inner.hash !== "") lines.push(inner.hash);
    const sorted = lines.sort().filter((line, index) => line !== lines[index + 1]);
    // What is read from outside is no part of the code, and so must not show in the hash.
    const combined = isEmpty && sorted.length <= 1 ? (sorted[0] ?? "") : hash(sorted.join("\n"));
    // A list that has grown has room to spare, and its copy has none.
    key = new CodeKey(combined, readsOutside, own, shared.slice());
  }
  for (const { node } of members) {
    node.key = key;
    node.visit = undefined;
    node.expand = expanded;
  }
}

/** Nearly every list is too short to be worth a set. */
function distinct<Item>(items: Item[]): Item[] {
  if (items.length <= 1) return items;
  return items.length > 24
    ? [...new Set(items)]
    : items.filter((item, index) => items.indexOf(item) === index);
}
