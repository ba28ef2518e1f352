/** Mends the trees in which tree-sitter's grammar binds a prefix more tightly than Python does. */
import type { Concrete } from "./concrete.ts";

/** It reads `[*a.b()]` as `[(*a).b()]`, and `a := b if c else d` as `(a := b) if c else d`. */
export function regrouped(node: Concrete): Concrete {
  const [first] = node.children;
  return first && boundTooTightly.get(first.type)?.includes(node.type) ? lifted(first, node) : node;
}

/** By a prefix, the nodes that it cannot be the first child of. */
const boundTooTightly = new Map([
  ["list_splat", ["attribute", "call", "subscript", "binary_operator"]],
  ["named_expression", ["conditional_expression"]],
]);

/** Makes the prefix apply to all of `outer`, whose first child it was. */
function lifted(prefix: Concrete, outer: Concrete): Concrete {
  const operand = prefix.children.at(-1) ?? prefix;
  const whole = { ...outer, start: operand.start, children: outer.children.with(0, operand) };
  return { ...prefix, end: outer.end, children: [...prefix.children.slice(0, -1), whole] };
}
