/** Finds where a template's tags are, which the engine does not tell. It gives them no meaning. */

export interface Tag {
  start: number;
  end: number;
  text: string;
  /** The text with its strings blanked out, so that any word in it is a name. */
  code: string;
  /** `if`, `set` and so on. An output tag has none. */
  keyword: string | undefined;
  isClosed: boolean;
}

const quoted = /"(?:\\[^]|[^"\\])*"|'(?:\\[^]|[^'\\])*'/g;

/** Comments and raw blocks are passed over. */
export function tagsOf(template: string): Tag[] {
  const tags: Tag[] = [];
  const opener = /\{[{%#]/g;
  const skipTo = (closer: RegExp): void => {
    closer.lastIndex = opener.lastIndex;
    opener.lastIndex = closer.test(template) ? closer.lastIndex : template.length;
  };
  for (let match = opener.exec(template); match; match = opener.exec(template)) {
    if (match[0] === "{#") {
      skipTo(/#\}/g);
      continue;
    }
    const start = match.index;
    const end = endOfTag(template, start);
    const text = template.slice(start, end);
    const code = text.replace(quoted, (string) => `"${" ".repeat(string.length - 2)}"`);
    const keyword = /^\{%[-+]?\s*(\w*)/.exec(text)?.[1];
    opener.lastIndex = start + text.length;
    if (keyword === "raw") skipTo(/\{%[-+]?\s*endraw\b/g);
    else tags.push({ start, end: opener.lastIndex, text, code, keyword, isClosed: !!end });
  }
  return tags;
}

function endOfTag(template: string, start: number): number | undefined {
  const closer = template[start + 1] === "{" ? "}}" : "%}";
  const token = new RegExp(`${quoted.source}|[{}%]`, "g");
  token.lastIndex = start + 2;
  let depth = 0;
  for (let match = token.exec(template); match; match = token.exec(template)) {
    if (depth <= 0 && template.startsWith(closer, match.index)) return match.index + 2;
    if (match[0] === "{") depth++;
    else if (match[0] === "}") depth--;
  }
  return undefined;
}

/** The names in a tag that are no attribute, each with what follows it: `ref(`, `env.NAME`. */
export function namesIn({ code }: Tag): { name: string; member?: string; isCalled: boolean }[] {
  return [...code.matchAll(/(?<![\w.])([A-Za-z_]\w*)(?:\.(\w+))?(\s*\()?/g)].map(
    ([, name = "", member, bracket]) => ({ name, member, isCalled: !!bracket }),
  );
}

export const jinjaWords = new Set(
  `and caller dict elif else endfor endif false False for if in is loop namespace none None not or
  range set true True`.split(/\s+/),
);

/** The variables that a template takes from outside: no filter, test, keyword or name of its own. */
export function freeNamesIn(tags: Tag[]): Set<string> {
  const code = tags.map((tag) => tag.code).join(" ");
  const own = [...code.matchAll(/\b(?:set|for)\s+([\w\s,]+?)\s*(?:=|\bin\b|%)/g)].flatMap(
    ([, names = ""]) => names.split(/\W+/),
  );
  const bare = code.replace(/(\||\bis\s+(not\s)?)\s*\w+|\b\w+\s*=(?!=)/g, " ");
  const names = bare.match(/(?<![\w.])[A-Za-z_]\w*/g) ?? [];
  return new Set(names.filter((name) => !jinjaWords.has(name) && !own.includes(name)));
}

/** The blocks from `{% keyword name` to `{% endkeyword %}`. */
export function blocksOf(
  template: string,
  keyword: string,
): { name: string; nameStart: number; opening: Tag; closing: Tag }[] {
  let opening: Tag | undefined;
  return tagsOf(template).flatMap((tag) => {
    if (tag.keyword === keyword) opening = tag;
    if (tag.keyword !== `end${keyword}` || !opening) return [];
    const [, before = "", name = ""] = /^(\W*\w+\s+)(\w+)/.exec(opening.text) ?? [];
    return { name, nameStart: opening.start + before.length, opening, closing: tag };
  });
}
