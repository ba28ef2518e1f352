/** Finds where in a config the cursor is. It reads the text, which is half-typed and may not parse. */

export interface Cursor {
  /** The keys that lead to the mapping being typed in, or to the value being typed. */
  path: string[];
  expects: "key" | "value";
  /** Keys that the mapping already has. */
  siblings: string[];
  /** The part of the word that is typed so far, with its opening quote. */
  typed: string;
}

// Stands for any index of a list.
const item = "0";

const yamlLine = /^( *)((?:- +)*)(?:["']?([^\s"'#:][^"'#:]*?)["']? *:(?: +|$))?(.*)$/;

export function yamlCursor(lines: string[], line: number, character: number): Cursor | undefined {
  const here = readYamlLine((lines[line] ?? "").slice(0, character));
  if (!/^["']?[\w.-]*$/.test(here.rest)) return undefined;

  const path = [...here.items, ...(here.key === undefined ? [] : [here.key])];
  let limit = here.indent;
  let inList = here.items.length > 0;
  for (const above of lines.slice(0, line).map(readYamlLine).reverse()) {
    // A list's dashes may be level with its key.
    const isOwner = inList && above.items.length === 0 && above.indent === limit;
    if (above.isBlank || (above.indent >= limit && !isOwner)) continue;
    const isParent = above.key !== undefined && (above.column < limit || isOwner);
    path.unshift(...above.items, ...(isParent && above.key ? [above.key] : []));
    limit = above.indent;
    inList = above.items.length > 0;
  }
  const expects = here.key === undefined ? "key" : "value";
  return { path, expects, siblings: yamlSiblings(lines, line, here), typed: here.rest };
}

interface YamlLine {
  indent: number;
  /** Where the key starts, after any dashes. */
  column: number;
  items: string[];
  key: string | undefined;
  rest: string;
  isBlank: boolean;
}

function readYamlLine(text: string): YamlLine {
  const [, spaces = "", dashes = "", key, rest = ""] = yamlLine.exec(text) ?? [];
  const items = Array.from(dashes.matchAll(/-/g), () => item);
  const column = spaces.length + dashes.length;
  return { indent: spaces.length, column, items, key, rest, isBlank: /^\s*(#|$)/.test(text) };
}

function yamlSiblings(lines: string[], line: number, { column, items }: YamlLine): string[] {
  const keysWhile = (texts: string[], inMapping: (other: YamlLine) => boolean): string[] => {
    const others = texts.map(readYamlLine).filter(({ isBlank }) => !isBlank);
    const end = others.findIndex((other) => !inMapping(other));
    const block = end === -1 ? others : others.slice(0, end);
    return block.flatMap((other) => (other.column === column ? (other.key ?? []) : []));
  };
  let atItemStart = items.length > 0;
  const above = keysWhile(lines.slice(0, line).reverse(), (other) => {
    const inside = !atItemStart && other.column >= column;
    atItemStart = other.indent < column;
    return inside;
  });
  return [...above, ...keysWhile(lines.slice(line + 1), (other) => other.indent >= column)];
}

const pythonToken = /#.*|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\w+|\S/g;

interface Bracket {
  opener: string;
  key?: string;
  keys: string[];
}

/** `text` runs from a dict's opening brace to the cursor. Undefined if that dict has ended. */
export function pythonCursor(text: string): Cursor | undefined {
  const open: Bracket[] = [];
  let previous = "";
  for (const [token] of text.matchAll(pythonToken)) {
    const inner = open.at(-1);
    if ("{[(".includes(token)) open.push({ opener: token, keys: [] });
    else if ("}])".includes(token)) open.pop();
    else if (inner && token === ",") inner.key = undefined;
    else if (inner && token === ":") inner.keys.push((inner.key = previous.slice(1, -1)));
    if (open.length === 0) return undefined;
    previous = token;
  }
  const inner = open.at(-1);
  if (!inner || (previous.startsWith("#") && text.endsWith(previous))) return undefined;
  if (open.some(({ opener }) => opener === "(")) return undefined;

  const path = open.flatMap(({ opener, key }) => (opener === "[" ? item : (key ?? [])));
  const expects = inner.opener === "{" && inner.key === undefined ? "key" : "value";
  const typed = text.endsWith(previous) && /^["'\w]/.test(previous) ? previous : "";
  return { path, expects, siblings: inner.keys, typed };
}
