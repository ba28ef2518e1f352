/** Parents before their children, and otherwise as given. A cycle is cut where it closes. */
export function upstreamFirst<Node>(nodes: Node[], parentsOf: (node: Node) => Node[]): Node[] {
  const ordered: Node[] = [];
  const unseen = new Set(nodes);
  const path: { node: Node; parents: Node[] }[] = [];
  const enter = (node: Node): void => {
    if (unseen.delete(node)) path.push({ node, parents: parentsOf(node).toReversed() });
  };
  for (const start of nodes) {
    enter(start);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const parent = top.parents.pop();
      if (parent !== undefined) enter(parent);
      else ordered.push(...path.splice(-1).map(({ node }) => node));
    }
  }
  return ordered;
}
