/** What surrounds the cursor, read from tokens alone, since code that is being typed does not parse. */
import { pythonKeywords } from "../../analysis/syntax/tree.ts";

export interface Bracket {
  opener: string;
  /** The dotted name before a call's bracket. A tuple has none. */
  callee: string;
  /** How many arguments or items come before the cursor's. */
  position: number;
  /** In a signature, the parameters that come before the cursor. */
  names: string[];
  /** The keyword of the argument that the cursor is in. */
  keyword: string;
  /** The strings that come before the cursor, directly in this bracket. */
  strings: string[];
  /** The string that is given first, or as `key` or `name`. */
  first?: string;
  /** Whether it holds a function's parameters. */
  isSignature: boolean;
}

export interface Context {
  /** Outermost first. */
  brackets: Bracket[];
  /** The string that the cursor is in. `start` is the offset of its opening quote. */
  string?: { start: number; quote: string };
  /** The names of the decorators above the latest `def`. */
  decorators: string[];
  /** The name of the decorator whose arguments the cursor is in. */
  openDecorator?: string;
  /** The last token before the word that is being typed. */
  previous: string;
  word: string;
}

const tokenPattern =
  /#.*|("""|''')(?:\\[^]|[^\\])*?(?:\1|$)|(["'])(?:\\.|(?!\2)[^\\\n])*\2?|@?[\p{L}\d_.]+|[=!<>]=|\S/gu;

/** `text` ends at the cursor. Nothing is given in a comment or a docstring. */
export function contextAtEndOf(text: string): Context | undefined {
  const context: Context = { brackets: [], decorators: [], previous: "", word: "" };
  let pending: string[] = [];
  let beforePrevious = "";
  for (const match of text.matchAll(tokenPattern)) {
    const [token, triple, quote] = match;
    const isLast = match.index + token.length === text.length;
    if (isLast && (token.startsWith("#") || triple)) return undefined;
    if (isLast && quote && (token.length === 1 || !token.endsWith(quote)))
      return { ...context, string: { start: match.index, quote } };
    if (isLast && /^[\p{L}_]/u.test(token)) return { ...context, word: token };
    if (token.startsWith("#")) continue;

    const inner = context.brackets.at(-1);
    if (token === "def") [context.decorators, context.brackets, pending] = [pending, [], []];
    else if (token.startsWith("@")) pending.push(decoratorName(token));
    else if ("([{".includes(token)) {
      const { previous } = context;
      const isCall =
        token === "(" && /[\p{L}\d_)\]]$/u.test(previous) && !pythonKeywords.has(previous);
      if (!inner)
        context.openDecorator = previous.startsWith("@") ? decoratorName(previous) : undefined;
      context.brackets.push({
        opener: token,
        callee: isCall ? previous.replace("@", "") : "",
        position: 0,
        names: [],
        keyword: "",
        strings: [],
        isSignature: beforePrevious === "def",
      });
    } else if (")]}".includes(token)) close(context.brackets);
    else if (inner && quote) addString(inner, token.slice(1, -1));
    else if (inner && token === "=") inner.keyword = context.previous;
    else if (inner && token === ",") [inner.keyword, inner.position] = ["", inner.position + 1];
    else if (inner?.isSignature && /^[(,*]$/.test(context.previous)) inner.names.push(token);
    [beforePrevious, context.previous] = [context.previous, token];
  }
  return context;
}

function addString(bracket: Bracket, text: string): void {
  bracket.strings.push(text);
  if (/^(key|name)$/.test(bracket.keyword) || bracket.position === 0) bracket.first = text;
}

/** A list of parts, bare or in `AssetKey(...)`, counts as one string of the bracket around it. */
function close(brackets: Bracket[]): void {
  const [closed, outer] = [brackets.pop(), brackets.at(-1)];
  const isKey = closed && /^$|(^|\.)Asset(Key|Dep)$/.test(closed.callee) && closed.opener !== "{";
  if (isKey && outer && closed.strings.length > 0) addString(outer, closed.strings.join("/"));
}

const decoratorName = (token: string): string => token.replace(/^@(.*\.)?/, "");
