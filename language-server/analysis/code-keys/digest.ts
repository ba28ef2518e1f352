/** Turns a graph of what reaches what into keys. Each node is hashed once, whoever reaches it. */
import { CodeKey, type CodePart } from "../../../common/model/code-key.ts";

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
  readonly expand: () => Reached;
  key: CodeKey | undefined;

  constructor(expand: () => Reached) {
    this.expand = expand;
  }
}

interface Visit {
  node: Reach;
  reached: Reached;
  position: number;
  lowest: number;
  nextEdge: number;
}

/** Tarjan's algorithm, with a stack of its own. Nodes that reach each other share one key. */
export function* keyOf(root: Reach, hash: Hash): Generator<void, CodeKey> {
  const open: Visit[] = [];
  const visits = new Map<Reach, Visit>();
  const path: Visit[] = [];
  const enter = (node: Reach): void => {
    const position = open.length;
    const visit = { node, reached: node.expand(), position, lowest: position, nextEdge: 0 };
    visits.set(node, visit);
    open.push(visit);
    path.push(visit);
  };
  while (!root.key) {
    const visit = path.at(-1);
    const next = visit ? visit.reached.next?.[visit.nextEdge++] : root;
    if (next?.key) continue;
    const earlier = next && visits.get(next);
    if (next && !earlier) {
      enter(next);
      if (visits.size % 64 === 1) yield;
    } else if (visit && earlier) visit.lowest = Math.min(visit.lowest, earlier.position);
    else if (visit) {
      path.pop();
      const parent = path.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
      if (visit.lowest === visit.position) close(open.splice(visit.position), hash);
    }
  }
  return root.key;
}

const nothing = new CodeKey("", false, []);

function close(members: Visit[], hash: Hash): void {
  const [own, shared, lines] = [new Set<CodePart>(), new Set<CodeKey>(), new Set<string>()];
  let readsOutside = false;
  for (const { reached } of members) {
    for (const part of reached.parts ?? []) own.add(part);
    if (reached.salt) lines.add(reached.salt);
    for (const { key } of reached.next ?? []) {
      if (!key || key === nothing) continue;
      shared.add(key);
      readsOutside ||= reached.readsOutside ?? key.readsOutside;
    }
    readsOutside ||= reached.readsOutside === true;
  }
  const [first = nothing] = shared;
  let key = first;
  if (own.size + lines.size > 0 || shared.size > 1 || readsOutside !== first.readsOutside) {
    for (const part of own) lines.add(`${part.file} ${part.name} ${part.hash}`);
    for (const inner of shared) if (inner.hash !== "") lines.add(inner.hash);
    const [only = ""] = lines;
    // What is read from outside is no part of the code, and so must not show in the hash.
    const isPlain =
      lines.size === 0 || (lines.size === 1 && [...shared].some((each) => each.hash === only));
    key = new CodeKey(
      isPlain ? only : hash([...lines].sort().join("\n")),
      readsOutside,
      [...own],
      [...shared],
    );
  }
  for (const { node } of members) node.key = key;
}
