/** Reads a call's arguments by name, and edits them where they stand. */
import type { ArgumentNode, CallNode, Expression } from "../analysis/syntax/tree.ts";
import { HandWork, type Draft, type Range } from "./draft.ts";
import { commentsIn } from "./layout.ts";

export interface Argument {
  name: string;
  node: Expression;
  keyword?: Range;
  /** These two include any brackets around the value, which the syntax tree leaves out. */
  value: Range;
  whole: Range;
}

export class Arguments {
  readonly call: CallNode;
  /** The values behind `**`. */
  readonly spreads: Expression[] = [];
  readonly #all: Argument[] = [];
  readonly #extents: Range[];
  readonly #draft: Draft;

  /** `parameters` are those of the Dagster 0.11 callable, in order. */
  constructor(draft: Draft, call: CallNode, parameters: readonly string[]) {
    this.#draft = draft;
    this.call = call;
    const open = draft.text.indexOf("(", call.callee.end);
    this.#extents = itemExtents(draft, { start: open, end: call.end }, call.args.map(coreOf));
    call.args.forEach(({ name: keyword, spread, value: node }, index) => {
      const whole = this.#extents[index] ?? node;
      const name = keyword?.id ?? parameters[index];
      if (spread === "**") return void this.spreads.push(node);
      if (spread || !name) throw new HandWork(node, "These arguments cannot be read.");
      const label = keyword ? /^\w+\s*=\s*/.exec(draft.original(whole))?.[0] : "";
      const value = { start: whole.start + (label ?? "").length, end: whole.end };
      this.#all.push({ name, node, keyword, value, whole });
    });
  }

  /** An argument that is `None` counts as absent. */
  get(name: string): Argument | undefined {
    return this.#all.find((each) => each.name === name && each.node.kind !== "none");
  }

  has(name: string): boolean {
    return this.#all.some((each) => each.name === name);
  }

  /** The value's text, with the edits that were made in it. */
  text(name: string): string | undefined {
    const argument = this.get(name);
    return argument && this.#draft.current(argument.value);
  }

  /** As `keyword=value`, to be written into another call. */
  moved(name: string, keyword = name): string[] {
    const text = this.text(name);
    return text === undefined ? [] : [`${keyword}=${text}`];
  }

  literal(name: string): string | undefined {
    const node = this.get(name)?.node;
    if (!node || node.kind === "str") return node?.value;
    throw new HandWork(node, `\`${name}\` is computed, and the new job's name depends on it.`);
  }

  /** Takes each parameter that has no successor, with the reason. */
  forbid(reasons: Record<string, string>): void {
    for (const [name, reason] of Object.entries(reasons)) {
      const argument = this.get(name);
      if (argument) throw new HandWork(argument.whole, reason);
    }
  }

  forbidSpreads(): void {
    const [spread] = this.spreads;
    if (spread) throw new HandWork(spread, "The arguments behind `**` cannot be read.");
  }

  /**
   * Gives every argument a keyword, but for `positional` where it comes first.
   * A name that maps to null is removed.
   */
  rename(names: Record<string, string | null>, positional?: string): void {
    const kept = this.#all.filter(({ name }) => names[name] !== null);
    for (const { name, keyword, whole } of kept) {
      const successor = names[name] ?? name;
      if (keyword) this.#draft.replace(keyword, successor);
      else if (name !== positional || kept[0]?.name !== name) {
        this.#draft.insert(whole.start, `${successor}=`);
      }
    }
    const gone = new Set(this.#all.filter(({ name }) => names[name] === null).map((a) => a.whole));
    removeItems(this.#draft, this.#extents, gone);
  }
}

/** The range of each item between a pair of brackets, from comma to comma. */
export function itemExtents(draft: Draft, brackets: Range, cores: Range[]): Range[] {
  const gap = (start: number, end: number): string =>
    draft.text.slice(start, end).replace(/#.*|\\$/gm, (comment) => " ".repeat(comment.length));
  return cores.map(({ start, end }, index) => {
    const before = gap(cores[index - 1]?.end ?? brackets.start + 1, start);
    const after = gap(end, cores[index + 1]?.start ?? brackets.end - 1);
    const opening = before.slice(before.indexOf(",") + 1).trimStart();
    const [closing = ""] = after.split(",");
    return { start: start - opening.length, end: end + closing.trimEnd().length };
  });
}

/** Takes items out with their commas. Comments stay. */
function removeItems(draft: Draft, items: Range[], gone: Set<Range>): void {
  const lastKept = items.findLastIndex((item) => !gone.has(item));
  items.forEach((item, index) => {
    if (!gone.has(item)) return;
    const [previous, next] = [items[index - 1], items[index + 1]];
    const end =
      item.end + (/^\s*,/.exec(draft.text.slice(item.end, item.end + 200))?.[0].length ?? 0);
    const before = draft.text.slice(previous?.end ?? item.start, item.start);
    const after = draft.text.slice(end, next?.start ?? end);
    if (previous && index > lastKept && lastKept >= 0 && commentsIn(before).length === 0) {
      draft.replace({ start: previous.end, end: item.end }, "");
    } else {
      draft.replace(
        { start: item.start, end: commentsIn(after).length > 0 ? end : end + after.length },
        "",
      );
    }
  });
}

/** The items of a list that is written out. */
export function listed({ name, node }: Argument): Expression[] {
  if (node.kind === "list" && node.items.every(({ kind }) => kind !== "starred")) return node.items;
  throw new HandWork(node, `\`${name}\` is computed, so its items cannot be rewritten.`);
}

/** Turns a list into a dict in place. `keyOf` rewrites one item, and returns its key. */
export function listToDict(
  draft: Draft,
  list: Argument,
  keyOf: (item: Expression) => string,
): void {
  const items = listed(list);
  const { start, end } = list.node;
  const extents = itemExtents(draft, list.node, items);
  items.forEach((item, index) => {
    const key = keyOf(item);
    const extent = extents[index] ?? item;
    draft.replace(extent, `${key}: ${draft.current(extent)}`);
  });
  draft.replace({ start, end: start + 1 }, "{");
  draft.replace({ start: end - 1, end }, "}");
}

function coreOf({ name, spread, value }: ArgumentNode): Range {
  return { start: name?.start ?? value.start - (spread?.length ?? 0), end: value.end };
}
