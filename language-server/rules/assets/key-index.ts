/** Finds the asset keys that resemble a key, without comparing it with all of them. */
import { groupBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { nearest } from "../../../common/model/nearest.ts";
import type { Key } from "../../analysis/dagster/model.ts";

// In a shorter word one letter is more likely to tell two things apart, as in `sales_eu` and `sales_au`.
const minMisspeltWord = 4;

// A suggestion is a pass over all keys, and deleting one module can orphan thousands of inputs.
const maxSearches = 20;

// Kept across edits, for as long as the suggestion exists and no asset has come or gone.
const suggestions = new WeakMap<Key, { meant: AssetKey | undefined; among: number }>();

export class KeyIndex {
  readonly #assets: ReadonlyMap<AssetKey, unknown>;
  #prefixed: Map<string, AssetKey[]> | undefined;
  #byOutline: Map<string, AssetKey[]> | undefined;
  #searches = 0;

  constructor(assets: ReadonlyMap<AssetKey, unknown>) {
    this.#assets = assets;
  }

  /** The keys with the same last part. */
  namesakes({ key }: Key): AssetKey[] {
    const name = lastPart(key) as AssetKey;
    this.#prefixed ??= groupBy(
      [...this.#assets.keys()].filter((each) => each.includes("/")),
      lastPart,
    );
    return [...(this.#assets.has(name) ? [name] : []), ...(this.#prefixed.get(name) ?? [])];
  }

  nearest(key: Key, except?: AssetKey): AssetKey | undefined {
    const known = suggestions.get(key);
    if (known?.among === this.#assets.size && (!known.meant || this.#assets.has(known.meant)))
      return known.meant;
    if (this.#searches++ >= maxSearches) return undefined;
    const meant = nearest(
      key.key,
      [...this.#assets.keys()].filter((other) => other !== except),
    );
    suggestions.set(key, { meant, among: this.#assets.size });
    return meant;
  }

  /** The keys that this one would be, but for a missing prefix or one slip of the finger. */
  nearMisses(key: Key): AssetKey[] {
    const text = key.key;
    const byOutline = (this.#byOutline ??= groupBy(this.#assets.keys(), (each) =>
      outline(each, each.length),
    ));
    const similar = [0, 1, -1].flatMap(
      (extra) => byOutline.get(outline(text, text.length + extra)) ?? [],
    );
    return [
      ...this.namesakes(key).filter((other) => other.endsWith(`/${text}`)),
      ...similar.filter((other) => isSlip(text.toLowerCase(), other.toLowerCase())),
    ];
  }
}

function lastPart(key: string): string {
  return key.slice(key.lastIndexOf("/") + 1);
}

/** Keys that differ in a digit are members of a series, and never slips for each other. */
function outline(key: string, length: number): string {
  return `${length} ${key.replace(/\D+/g, "")}`;
}

/** Whether one letter is added, dropped or changed, or two are swapped. */
function isSlip(typed: string, meant: string): boolean {
  let start = 0;
  while (start < typed.length && typed[start] === meant[start]) start++;
  let [typedEnd, meantEnd] = [typed.length, meant.length];
  while (typedEnd > start && meantEnd > start && typed[typedEnd - 1] === meant[meantEnd - 1]) {
    typedEnd--;
    meantEnd--;
  }
  const [wrong, right] = [typed.slice(start, typedEnd), meant.slice(start, meantEnd)];
  const isSwap = wrong.length === 2 && right === wrong.charAt(1) + wrong.charAt(0);
  if (!isSwap && (wrong.length > 1 || right.length > 1)) return false;
  const word =
    (/[a-z]*$/.exec(meant.slice(0, start))?.[0] ?? "") +
    right +
    (/^[a-z]*/.exec(meant.slice(meantEnd))?.[0] ?? "");
  return typed === meant || word.length >= minMisspeltWord;
}
