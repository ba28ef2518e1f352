/** Lays out the little Python that has to be written anew, as Black would. */

export const lineWidth = 88;
const level = "    ";
const stringOrComment = /("""|''')(?:\\.|[^\\])*?\1|(["'])(?:\\.|[^\\\n])*?\2|#[^\r\n]*/gs;

/** `head` ends in an opening bracket, and its line starts with `indent`. */
export function bracketed(head: string, items: string[], close: string, indent: string): string {
  const oneLine = head + items.join(", ") + close;
  if (items.length === 0 || (!oneLine.includes("\n") && (indent + oneLine).length <= lineWidth)) {
    return oneLine;
  }
  return exploded(head, items, close, indent);
}

export function exploded(head: string, items: string[], close: string, indent: string): string {
  const lines = items.map((item) => `${indent}${level}${reindented(item, indent + level)},\n`);
  return `${head}\n${lines.join("")}${indent}${close}`;
}

/** Moves an expression's later lines, so that the least indented one has `indent`. */
export function reindented(expression: string, indent: string): string {
  const [first = "", ...rest] = expression.split("\n");
  // The lines of a long string are data.
  if (/"""|'''|\\\r?\n/.test(expression)) return expression;
  const depths = rest.map((line) => line.search(/\S/)).filter((depth) => depth >= 0);
  const least = Math.min(...depths);
  return [first, ...rest.map((line) => (line.trim() ? indent + line.slice(least) : line))].join(
    "\n",
  );
}

export function indentAt(text: string, offset: number): string {
  const line = text.slice(text.lastIndexOf("\n", offset - 1) + 1, offset);
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}

export function lineEnd(text: string, offset: number): number {
  const rest = /[^\r\n]*/y;
  // The range of a comment includes its carriage return.
  const start = text[offset - 1] === "\r" ? offset - 1 : offset;
  rest.lastIndex = start;
  return start + (rest.exec(text)?.[0].length ?? 0);
}

/** The comments of `before` that `after` lacks. */
export function lostComments(before: string, after: string): string[] {
  const kept = commentsIn(after);
  return commentsIn(before).filter((comment) => {
    const index = kept.indexOf(comment);
    if (index >= 0) kept.splice(index, 1);
    return index < 0;
  });
}

export function commentsIn(python: string): string[] {
  return (python.match(stringOrComment) ?? []).filter((found) => found.startsWith("#"));
}

/** Comments whose own lines are gone, to go above the statement that takes their place. */
export function asHeading(comments: string[], indent: string): string {
  return comments.map((comment) => `${comment}\n${indent}`).join("");
}
