/**
 * Parses Dagster's selection strings. It has two syntaxes: around a bare name each `+` is one level
 * and `*` is all of them, as in `+orders*`, and around anything else `+` is all, as in `+key:orders`.
 */
import type { AssetKey } from "../asset-key.ts";
import type { AssetQuery } from "./query.ts";

export interface Dialect<Key extends { key: AssetKey }, At> {
  keyAt(text: string, at: At): Key;
  placeOf(start: number, length: number): At;
  /** A search box also takes what Dagster refuses: bare words anywhere, and no `and` between terms. */
  search?: {
    attributes: string[];
    isKey(text: string): boolean;
    wordQuery(word: string): AssetQuery<Key, At>;
  };
}

export const plainKeys: Dialect<{ key: AssetKey }, undefined> = {
  keyAt: (text) => ({ key: text as AssetKey }),
  placeOf: () => undefined,
};

interface Token {
  text: string;
  start: number;
  isQuoted: boolean;
  followsSpace: boolean;
}

const tokenPattern = /"[^"]*"?|[():=+,]|[^\s():=+,"]+/g;
const dagsterAttributes = ["key", "group", "kind", "owner", "tag"];

// Each level takes several frames of the stack.
const maxNesting = 100;

class Unreadable extends Error {}

export function parseAssetQuery<Key extends { key: AssetKey }, At>(
  text: string,
  dialect: Dialect<Key, At>,
): AssetQuery<Key, At> {
  try {
    return new Parser(text, dialect).parse();
  } catch (error) {
    if (error instanceof Unreadable) return { is: "unknown", reason: error.message };
    throw error;
  }
}

class Parser<Key extends { key: AssetKey }, At> {
  private readonly dialect: Dialect<Key, At>;
  private readonly tokens: Token[];
  /** Dagster takes a bare name only if the whole text is that name with its marks. */
  private readonly allowsBareNames: boolean;
  private nesting = 0;

  constructor(text: string, dialect: Dialect<Key, At>) {
    this.dialect = dialect;
    this.allowsBareNames = !!dialect.search || /^(\*|\+*)[\w./-]+(\*|\+*)$/.test(text);
    this.tokens = [...text.matchAll(tokenPattern)].map(({ 0: token, index }) => ({
      text: token.replaceAll('"', ""),
      start: index + Number(token.startsWith('"')),
      isQuoted: token.startsWith('"'),
      followsSpace: /\s/.test(text.charAt(index - 1)),
    }));
  }

  parse(): AssetQuery<Key, At> {
    const query = this.union();
    if (this.tokens.length > 0) throw new Unreadable("An opening bracket is missing.");
    return query;
  }

  private union(): AssetQuery<Key, At> {
    let left = this.intersection();
    while (this.take("or") || (this.dialect.search && this.take(",")))
      left = { is: "or", left, right: this.intersection() };
    return left;
  }

  private intersection(): AssetQuery<Key, At> {
    const goesOn = (): boolean =>
      this.tokens.length > 0 && !["or", ",", ")"].some((end) => this.sees(end));
    let left = this.traversal();
    while (this.take("and") || (this.dialect.search && goesOn()))
      left = { is: "and", left, right: this.traversal() };
    return left;
  }

  private traversal(): AssetQuery<Key, At> {
    if (this.take("not"))
      return { is: "minus", left: { is: "all" }, right: this.nested(() => this.traversal()) };
    const upDepth = this.sees("+", 1) ? this.takeNumber() : undefined;
    const upMarks = this.takeMarks(true);
    const operand = this.takeBareName() ?? this.primary();
    const downMarks = this.takeMarks(!this.dialect.search);
    const downDepth = downMarks > 0 ? this.takeNumber() : undefined;
    if ("text" in operand)
      return this.aroundName(operand, upDepth ?? upMarks, downDepth ?? downMarks);
    if (upMarks > 1 || downMarks > 1)
      throw new Unreadable("Give a depth as a number, as in 2+key:orders.");
    return around(operand, upMarks && (upDepth ?? Infinity), downMarks && (downDepth ?? Infinity));
  }

  private aroundName(token: Token, up: number, down: number): AssetQuery<Key, At> {
    const [, before = "", text = "", after = ""] = /^(\*?)(.*?)(\*?)$/s.exec(token.text) ?? [];
    const { search } = this.dialect;
    const isMarked = up + down > 0 || before + after !== "";
    if (search && !(isMarked && search.isKey(text)))
      return around(search.wordQuery(token.text), up, down);
    const keys = [this.keyOf({ ...token, text, start: token.start + before.length })];
    return around({ is: "keys", keys }, before ? Infinity : up, after ? Infinity : down);
  }

  private primary(): AssetQuery<Key, At> {
    if (this.take("*")) return { is: "all" };
    const fn = (["roots", "sinks"] as const).find((name) => this.take(name));
    if (this.take("(")) {
      const of = this.nested(() => this.union());
      if (!this.take(")")) throw new Unreadable("A closing bracket is missing.");
      return fn ? { is: fn, of } : of;
    }
    const name = this.tokens.shift()?.text.toLowerCase();
    const value = name !== undefined && !fn && this.take(":") ? this.takeValue() : undefined;
    if (name === undefined || !value) throw new Unreadable("A name is missing.");
    const known = [...dagsterAttributes, ...(this.dialect.search?.attributes ?? [])];
    if (!known.includes(name))
      throw new Unreadable(`There is no filter "${name}". Use ${known.join(", ")}.`);
    if (name === "key" && !value.text.includes("*"))
      return { is: "keys", keys: [this.keyOf(value)], mayMiss: true };
    const suffix = this.take("=") ? `=${this.takeValue()?.text ?? ""}` : "";
    return { is: "attribute", name, value: value.text + suffix, at: this.placeOf(value) };
  }

  private nested(parse: () => AssetQuery<Key, At>): AssetQuery<Key, At> {
    this.nesting += 1;
    if (this.nesting > maxNesting)
      throw new Unreadable(`It is nested more than ${maxNesting} levels deep.`);
    const query = parse();
    this.nesting -= 1;
    return query;
  }

  private takeBareName(): Token | undefined {
    const isOther =
      ["*", "(", ")", ",", ":", "="].some((mark) => this.sees(mark)) ||
      this.sees(":", 1) ||
      (this.sees("(", 1) && (this.sees("roots") || this.sees("sinks")));
    return this.allowsBareNames && !isOther ? this.tokens.shift() : undefined;
  }

  /** In a search, `owner:team:sales` needs no quotes. */
  private takeValue(): Token | undefined {
    const value = this.tokens.shift();
    while (value && this.dialect.search && this.take(":"))
      value.text += `:${this.tokens.shift()?.text ?? ""}`;
    return value;
  }

  /** Counts plus signs. In `a +b`, the one after the space is b's. */
  private takeMarks(mayFollowSpace: boolean): number {
    let count = 0;
    while ((mayFollowSpace || !this.tokens[0]?.followsSpace) && this.take("+")) count += 1;
    return count;
  }

  private takeNumber(): number | undefined {
    const isName = this.allowsBareNames && !this.dialect.search;
    return !isName && /^\d+$/.test(this.tokens[0]?.text ?? "")
      ? Number(this.tokens.shift()?.text)
      : undefined;
  }

  private sees(word: string, ahead = 0): boolean {
    const token = this.tokens[ahead];
    return token?.text.toLowerCase() === word && !token.isQuoted;
  }

  private take(word: string): boolean {
    return this.sees(word) && this.tokens.shift() !== undefined;
  }

  private keyOf(token: Token): Key {
    return this.dialect.keyAt(token.text, this.placeOf(token));
  }

  private placeOf({ start, text }: Token): At {
    return this.dialect.placeOf(start, text.length);
  }
}

function around<Key extends { key: AssetKey }, At>(
  of: AssetQuery<Key, At>,
  up: number,
  down: number,
): AssetQuery<Key, At> {
  const left = up > 0 ? ({ is: "upstream", of, depth: up, includeSelf: true } as const) : of;
  const right = { is: "downstream", of, depth: down, includeSelf: true } as const;
  return down === 0 ? left : up === 0 ? right : { is: "or", left, right };
}
