/** MiniJinja sorts the keys of a mapping, where Python keeps them as they were written. */
import type { Tag } from "./tags.ts";

/** The orders of the mappings that one template writes or is given. A mapping is known by its keys. */
export class KeyOrders {
  readonly #pending: string[][] = [];
  #tags: Tag[];
  /** Null where two mappings have the same keys in different orders. */
  readonly #known = new Map<string, string[] | null>();

  constructor(tags: Tag[]) {
    this.#tags = tags;
  }

  note(keys: string[]): void {
    if (keys.length > 1) this.#pending.push(keys);
  }

  /** Nothing if the order is not known. */
  entriesOf<Key, Item>(mapping: Map<Key, Item>): [Key, Item][] | undefined {
    if (mapping.size < 2) return [...mapping];
    for (const keys of [...this.#pending.splice(0), ...this.#tags.flatMap(writtenKeys)]) {
      const other = this.#known.get(identityOf(keys));
      const agrees = other === undefined || other?.every((key, index) => key === keys[index]);
      this.#known.set(identityOf(keys), agrees ? keys : null);
    }
    this.#tags = [];
    const byName = new Map([...mapping].map((entry) => [String(entry[0]), entry]));
    return this.#known.get(identityOf([...byName.keys()]))?.flatMap((name) => {
      const entry = byName.get(name);
      return entry ? [entry] : [];
    });
  }
}

const identityOf = (keys: string[]): string => JSON.stringify(keys.toSorted());

/** The keys of each `{…}` and `dict(…)` in a tag. */
function writtenKeys({ text, code }: Tag): string[][] {
  const found: string[][] = [];
  const open: (string[] | undefined)[] = [];
  const token = /\bdict\(|[([{]|[)\]}]|(?<=[{,]\s*)(" *"|\d+)\s*:|\b(\w+)\s*=(?!=)/g;
  for (const { 0: whole, 1: literal, 2: keyword, index } of code.matchAll(token)) {
    const written =
      literal && text.slice(index, index + literal.length).replace(/^["']|["']$/g, "");
    if (literal ?? keyword) open.at(-1)?.push(written ?? keyword ?? "");
    else if (/[)\]}]/.test(whole)) found.push([...new Set(open.pop())]);
    else open.push(whole === "{" || whole === "dict(" ? [] : undefined);
  }
  return found.filter((keys) => keys.length > 1);
}
