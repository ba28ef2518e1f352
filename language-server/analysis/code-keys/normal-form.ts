/**
 * Python's text without what a formatter changes: comments, layout, quotes, trailing commas and
 * needless brackets. It is made from the text, since the syntax tree leaves things out.
 */
import { textOf, type Place } from "../syntax/source.ts";
import { decodeContent, quotingOf } from "../syntax/strings.ts";
import { pythonKeywords, type Expression, type Interpolation } from "../syntax/tree.ts";

/** The f-strings and t-strings by their starts. Only a parser knows where one ends. */
export type Interpolated = ReadonlyMap<number, Expression>;

interface Group {
  opener: string;
  items: Item[];
}

type Item = string | Group;

const token =
  /(?:\r\n?|\n)[ \t\f]*|[ \t\f]+|#[^\r\n]*|\\(?:\r\n?|\n)|[A-Za-z]{0,2}["']|[\w\u0080-\uffff]+|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>!=:])=|[^]/y;
const closers: Record<string, string | undefined> = { "(": ")", "[": "]", "{": "}" };
const blockKeyword = /^(async|class|def|elif|else|except|finally|for|if|try|while|with)$/;
const beforeWhole = /^(|,|:|[-+*/%&|^@]*=|assert|elif|if|return|while|with)$/;
const bindsLoosely = new Set([",", ":=", "for", "lambda", "yield", "*"]);

/** `labels` has the starts of arguments and docstrings to leave out, and the closers of brackets to leave out. */
export function normalStatement(
  at: Place,
  interpolated: Interpolated,
  labels?: ReadonlySet<number>,
): string {
  const indents = [0];
  return linesOf(at, interpolated, false, labels)
    .flatMap(({ indent, items }) => {
      while (indent < (indents.at(-1) ?? 0)) indents.pop();
      if (indent > (indents.at(-1) ?? 0)) indents.push(indent);
      return statementsIn(items, indents.length);
    })
    .join("\n");
}

export function normalExpression(at: Place, interpolated: Interpolated): string {
  return written(linesOf(at, interpolated, true)[0]?.items ?? []);
}

/** `if a: b; c` is the same as its three lines. */
function statementsIn(items: Item[], level: number): string[] {
  const first = items[0];
  const isBlock = typeof first === "string" && blockKeyword.test(first);
  const cut = items.indexOf(isBlock && !items.includes("lambda") ? ":" : ";");
  if (cut < 0 || (isBlock && items[cut] !== ":"))
    return items.length > 0 ? [`${level} ${written(items, true)}`] : [];
  return [
    ...statementsIn(isBlock ? ["block", ...items.slice(0, cut)] : items.slice(0, cut), level),
    ...statementsIn(items.slice(cut + 1), isBlock ? level + 1 : level),
  ];
}

function linesOf(
  { source: { text }, start, end }: Place,
  interpolated: Interpolated,
  isOneLine: boolean,
  labels?: ReadonlySet<number>,
): { indent: number; items: Item[] }[] {
  let items: Item[] = [];
  const lines = [{ indent: 0, items }];
  const outer: Item[][] = [];
  let label: { items: Item[]; length: number } | undefined;
  for (let position = start; position < end;) {
    if (text[position] === " ") {
      position++;
      continue;
    }
    token.lastIndex = position;
    let next = token.test(text) ? token.lastIndex : end;
    const found = text.slice(position, next);
    const kind = kindOf(found);
    const isMarked = labels?.has(position);
    const endsLabel = label?.items === items && (found === "," || found === ")");
    if (label && endsLabel) [items.length, label] = [label.length, undefined];
    else if (isMarked && found !== ")" && kind !== "quote")
      label ??= { items, length: items.length };
    if (kind === "quote") {
      const node = interpolated.get(position);
      next = node?.end ?? endOfString(text, next - 1);
      if (node) items.push(interpolatedForm(node, interpolated));
      else if (!isMarked) addString(items, text.slice(position, next));
    } else if (kind === "break") {
      if (outer.length === 0 && !isOneLine)
        lines.push({ indent: found.length - (found[1] === "\n" ? 2 : 1), items: (items = []) });
    } else if (closers[found]) {
      const group: Group = { opener: found, items: [] };
      items.push(group);
      outer.push(items);
      items = group.items;
    } else if (")]}".includes(found)) {
      items = outer.pop() ?? items;
      if (isMarked) items.pop();
    } else if (kind !== "blank" && !endsLabel)
      items.push(found <= "9" ? found.toLowerCase() : found);
    position = next;
  }
  return lines.filter((line) => line.items.length > 0);
}

function kindOf(found: string): "break" | "blank" | "quote" | "word" {
  const first = found.charAt(0);
  if (first === "\n" || first === "\r") return "break";
  if ("#\t\f\\".includes(first)) return "blank";
  return found.endsWith('"') || found.endsWith("'") ? "quote" : "word";
}

function endOfString(text: string, opening: number): number {
  const mark = text.charAt(opening);
  const quote = text.startsWith(mark.repeat(3), opening) ? mark.repeat(3) : mark;
  let position = opening + quote.length;
  while (position < text.length && !text.startsWith(quote, position))
    position += text[position] === "\\" ? 2 : 1;
  return position + quote.length;
}

/** Neighbouring strings are one. Escapes that are not decoded stay as they are written. */
function addString(items: Item[], literal: string): void {
  const quoting = quotingOf(literal) ?? { prefix: "", quote: '"' };
  const { prefix, quote } = quoting;
  const content = literal.slice(prefix.length + quote.length, -quote.length);
  if (/[bft]/.test(prefix) || content.includes("\\N")) {
    items.push(`<${prefix}${JSON.stringify(content.replace(/\r\n?/g, "\n"))}`);
    return;
  }
  const [last, value] = [items.at(-1), JSON.stringify(decodeContent(content, quoting))];
  if (typeof last === "string" && last.startsWith('"'))
    items[items.length - 1] = last.slice(0, -1) + value.slice(1);
  else items.push(value);
}

function interpolatedForm(node: Expression, interpolated: Interpolated): string {
  const text = textOf(node);
  // The tree keeps neither the spaces of `{a = }` nor a character's name.
  if (node.kind !== "fstring" || /=\s*[}!:]|\\N/.test(text))
    return `<${JSON.stringify(text.replace(/\r\n?/g, "\n"))}`;
  const formOf = (parts: (string | Interpolation)[]): string =>
    parts
      .map((part) =>
        typeof part === "string"
          ? part.replaceAll("{", "{{").replaceAll("}", "}}")
          : `{${normalExpression(part.value, interpolated)}!${part.conversion ?? ""}:${formOf(part.format ?? [])}}`,
      )
      .join("");
  return `<f${JSON.stringify(formOf(node.parts))}`;
}

function written(items: Item[], isLine = false): string {
  const words = items.map((item, index) => {
    if (typeof item === "string") return item;
    const before = index > 0 ? (items[index - 1] ?? "") : "";
    const after = items.at(index + 1) ?? "";
    const follows = isOperand(before);
    const inner = hasIdleComma(item, follows) ? item.items.slice(0, -1) : item.items;
    const isLoop =
      isLine && before === "in" && items[1] === "for" && items.indexOf("in") === index - 1;
    const isWhole =
      (isLoop || (typeof before === "string" && beforeWhole.test(before))) &&
      (after === "" || after === "," || after === ":");
    const isLast = isLine && after === "" && (before === "=" || before === "return");
    const isNeedless =
      before === "import" ||
      (!follows && inner.length === 1 && isOperand(inner[0] ?? "")) ||
      (isLast && inner.length > 0 && !inner.includes("for") && !inner.includes(":=")) ||
      (isWhole && inner.length > 0 && !inner.some(isLoose));
    if (item.opener !== "(" || !isNeedless)
      return `${item.opener}${written(inner)}${closers[item.opener] ?? ""}`;
    return written(before === "import" && inner.at(-1) === "," ? inner.slice(0, -1) : inner);
  });
  return words.join(" ");
}

/** A star with an operand before it multiplies. */
function isLoose(item: Item, index: number): boolean {
  return typeof item === "string" && bindsLoosely.has(item) && (item !== "*" || index === 0);
}

/** Whether a bracket after it is a call or a subscript. */
function isOperand(item: Item): boolean {
  if (typeof item !== "string") return true;
  if (/^(None|True|False)$/.test(item)) return true;
  // `case (a,)` is no call, though `case` is no keyword.
  return (
    /^([\w\u0080-\uffff"]|<.*")/.test(item) &&
    !pythonKeywords.has(item) &&
    !/^(case|match)$/.test(item)
  );
}

/** The comma of `(a,)` and of `b[a,]` makes a tuple. */
function hasIdleComma({ opener, items }: Group, follows: boolean): boolean {
  if (items.at(-1) !== ",") return false;
  if (opener === "{" || (opener === "(") === follows) return true;
  return items.indexOf(",") < items.length - 1 && !items.includes("lambda");
}
