/** The text that a string literal stands for. */

const opening = /^([A-Za-z]*)("""|'''|"|')/;
const escape = /\\(\n|[0-7]{1,3}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[\\'"abfnrtv])/g;
const simpleEscapes: Record<string, string> = {
  "\n": "",
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

export interface Quoting {
  /** In lower case: `r`, `f`, `b` and so on. */
  prefix: string;
  quote: string;
}

export function quotingOf(literal: string): Quoting | undefined {
  const [, prefix, quote] = opening.exec(literal) ?? [];
  return prefix === undefined || !quote ? undefined : { prefix: prefix.toLowerCase(), quote };
}

export function decodeContent(content: string, { prefix }: Quoting): string {
  const text = content.includes("\r") ? content.replace(/\r\n?/g, "\n") : content;
  if (prefix.includes("r") || !text.includes("\\")) return text;
  return text.replace(escape, (whole, code: string) => {
    if (code.length === 1 && !/\d/.test(code)) return simpleEscapes[code] ?? code;
    const point = /^\d/.test(code) ? parseInt(code, 8) : parseInt(code.slice(1), 16);
    return point <= 0x10ffff ? String.fromCodePoint(point) : whole;
  });
}

/** Removes the indentation that all lines share, as `textwrap.dedent` does. */
export function dedent(text: string): string {
  const lines = text.split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const shared = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(shared)).join("\n");
}

/** A docstring as people read it. Its first line starts at the quotes, so has no indentation. */
export function cleanDoc(text: string): string {
  const firstBreak = text.indexOf("\n") + 1;
  if (firstBreak === 0) return text.trim();
  return (text.slice(0, firstBreak) + dedent(text.slice(firstBreak))).trim();
}
