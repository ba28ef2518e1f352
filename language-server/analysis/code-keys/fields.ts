/** Where the attributes of a class's instances get their values, beyond its own body. */
import { addTo, cachedBy } from "../../../common/collections.ts";
import type { CallNode, ClassNode, Expression, FunctionNode } from "../syntax/tree.ts";
import { walk } from "../syntax/walk.ts";
import type { Modules } from "./modules.ts";
import { returnedBy } from "./origins.ts";
import type { Piece } from "./pieces.ts";
import { chainOf } from "./uses.ts";

/** By name: what its methods assign to `self`, and what its properties and methods return. */
export const attributesOf = cachedBy(({ body }: ClassNode): Map<string, Expression[]> => {
  const values = new Map<string, Expression[]>();
  for (const member of body) {
    if (member.kind !== "function") continue;
    for (const value of returnedBy(member)) addTo(values, member.name.id, value);
    walk(member.body, (node) => {
      if (node.kind !== "assign" || !node.value) return true;
      for (const chain of node.targets.map(chainOf))
        if (chain?.root.id === "self") addTo(values, chain.path.join("."), node.value);
      return true;
    });
  }
  return values;
});

export function constructorOf({ node }: Piece): FunctionNode | undefined {
  const members = node.kind === "class" ? node.body : [];
  return members.find(
    (each): each is FunctionNode => each.kind === "function" && each.name.id === "__init__",
  );
}

/** The calls of each class, with the piece that holds each. */
export function constructionsIn(modules: Modules): Map<Piece, [Piece, CallNode][]> {
  const found = new Map<Piece, [Piece, CallNode][]>();
  for (const piece of modules.turns.keys())
    for (const {
      use: { call },
      meaning: { ends },
    } of modules.meaningsIn(piece))
      for (const { variable, rest } of ends)
        for (const binder of variable.binders)
          if (call && rest.length === 0 && binder.node.kind === "class")
            addTo(found, binder, [piece, call]);
  return found;
}
