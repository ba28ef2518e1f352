/** What a function learns from the frame of its caller. */
import { cachedBy } from "../../../common/collections.ts";
import { textOf } from "../syntax/source.ts";
import type { CallNode, Expression, FunctionNode } from "../syntax/tree.ts";
import { pathTo, walk, type SyntaxNode } from "../syntax/walk.ts";
import type { Piece } from "./pieces.ts";

/** A helper may name a file after its caller. That name is filled in like an argument, which cannot be called this. */
export const callerName = "0caller";

const spellings =
  /^((inspect\.)?stack\(\)\[1\](\.function|\[3\])|((sys\.)?_getframe\(1\)|(inspect\.)?currentframe\(\)\.f_back)\.f_code\.co_name)$/;

export function asksForCaller(piece: Piece, node: Expression): boolean {
  const mayAsk =
    node.kind === "attribute"
      ? node.name.id === "function" || node.name.id === "co_name"
      : node.kind === "subscript" && node.object.kind === "subscript";
  return mayAsk && spellings.test(textOf(node)) && frameOf(piece, node) === piece.node;
}

/** Whether it looks a variable up in a frame, or in a frame's module. A module's `__name__` is none. */
export const readsFrameVariables = cachedBy(({ node, attributes, uses }: Piece): boolean => {
  if (attributes.some((each) => each.node === "f_globals" || each.node === "f_locals"))
    return /f_(globals|locals)(?!(\[|\.get\()["']__\w+__)/.test(textOf(node));
  const findsModule =
    attributes.some((each) => each.node === "getmodule") ||
    uses.some(({ root }) => root.id === "getmodule");
  return findsModule && /\b(getattr|vars|getmembers|__dict__)\b/.test(textOf(node));
});

export const onlyAsksForCaller = cachedBy((piece: Piece): boolean => {
  const asking: SyntaxNode[] = [];
  walk([piece.node], (node) => {
    if ((node.kind === "attribute" || node.kind === "subscript") && asksForCaller(piece, node))
      asking.push(node);
    return true;
  });
  return asking.length > 0 && !readsFrameVariables(piece);
});

/** Nothing if another frame may come between, such as a decorator's. */
export function nameOfCaller(
  piece: Piece,
  call: CallNode,
  callee: FunctionNode,
): string[] | undefined {
  const frame = frameOf(piece, call);
  const isDeferred = /^async\b|\byield\b/.test(textOf(callee));
  return frame?.kind === "function" && callee.decorators.length === 0 && !isDeferred
    ? [frame.name.id]
    : undefined;
}

/** The innermost code with a frame of its own. Nothing in a decorator or a default. */
function frameOf(piece: Piece, node: Expression): SyntaxNode | undefined {
  const frame = pathTo([piece.node], node).findLast(({ kind }) =>
    /^(function|class|comprehension)$/.test(kind),
  );
  const isInBody = frame?.kind !== "function" || node.start >= (frame.body[0]?.start ?? 0);
  return isInBody ? frame : undefined;
}
