/**
 * An asset's code key: a hash of all the project's code that it can reach, with the parts that went
 * into it. The analyser makes keys. This is their shape, their stored form and their comparison.
 */
import { finished, groupBy } from "../collections.ts";
import type { AssetKey } from "./asset-key.ts";

export type CodePartKind =
  /** The function of the asset or check, with its decorators, or the statement that makes it. */
  | "body"
  | "helper"
  | "class"
  | "constant"
  | "import"
  /** Something else that runs when its module is imported. */
  | "statement"
  | "config"
  | "resource"
  | "io-manager"
  | "partitions"
  /** A whole Python file that is too large to parse. */
  | "module"
  /** A Python file that does not parse. */
  | "broken"
  | "sql"
  | "macro"
  /** A dbt node's config, or a component's document. */
  | "settings"
  | "file";

export interface CodePart {
  /** Relative to the location's root, with slashes. */
  file: string;
  /** Empty for a whole file. */
  name: string;
  kind: CodePartKind;
  /** Counts from 0, as in a `Span`. It is no part of any hash. */
  line: number;
  hash: string;
}

/** Keys share what they both reach, so that those of a location are no larger than its code. */
export class CodeKey {
  readonly hash: string;
  /** It may read the network, a database, the clock, the environment or a file outside the project. */
  readonly readsOutside: boolean;
  readonly own: readonly CodePart[];
  readonly shared: readonly CodeKey[];

  constructor(
    hash: string,
    readsOutside: boolean,
    own: readonly CodePart[],
    shared: readonly CodeKey[] = [],
  ) {
    this.hash = hash;
    this.readsOutside = readsOutside;
    this.own = own;
    this.shared = shared;
  }

  /** All that it reaches, nearest first. They are gathered on each call, so compare `hash` first. */
  get parts(): CodePart[] {
    const keys = new Set<CodeKey>([this]);
    for (const key of keys) for (const inner of key.shared) keys.add(inner);
    return [...new Set([...keys].flatMap(({ own }) => own))];
  }
}

/** Those of one code location. They follow from its source alone, and never from a snapshot. */
export interface CodeKeys {
  assets: ReadonlyMap<AssetKey, CodeKey>;
  /** By `checkId`. */
  checks: ReadonlyMap<string, CodeKey>;
  /** Stands for each asset or check that the source does not show. */
  unread: CodeKey;
}

export function codeKeyOf({ assets, unread }: CodeKeys, asset: AssetKey): CodeKey {
  return assets.get(asset) ?? unread;
}

/** For an asset's key or a check's id. */
export function codeKeyOfSubject({ assets, checks, unread }: CodeKeys, subject: string): CodeKey {
  return assets.get(subject as AssetKey) ?? checks.get(subject) ?? unread;
}

export function checkId(asset: AssetKey, name: string): string {
  return `${asset}:${name}`;
}

/** Plain JSON. Numbers are positions in `files`, `parts` and `keys`. A key follows those that it shares. */
export interface PackedCodeKeys {
  files: string[];
  parts: [file: number, name: string, kind: CodePartKind, line: number, hash: string][];
  keys: [hash: string, readsOutside: 0 | 1, own: number[], shared: number[]][];
  assets: [AssetKey, number][];
  checks: [string, number][];
  unread: number;
}

/** To pack the keys of a few assets, give it maps of only those. */
export function packCodeKeys(keys: CodeKeys): PackedCodeKeys {
  return finished(packInSteps(keys));
}

const keysPerStep = 256;

/** The same, with pauses. */
export function* packInSteps({
  assets,
  checks,
  unread,
}: CodeKeys): Generator<void, PackedCodeKeys> {
  const packedKeys: PackedCodeKeys["keys"] = [];
  const packedParts: PackedCodeKeys["parts"] = [];
  const [files, parts, keys] = [table<string>(), table<CodePart>(), table<CodeKey>()];
  // A chain of helpers may be longer than the call stack.
  const pending = [unread, ...checks.values(), ...assets.values()];
  for (let key = pending.at(-1); key; key = pending.at(-1)) {
    const before = pending.length;
    if (!keys.has(key)) for (const inner of key.shared) if (!keys.has(inner)) pending.push(inner);
    if (pending.length > before) continue;
    pending.pop();
    if (keys.positionOf(key) < packedKeys.length) continue;
    const { hash, readsOutside, own, shared } = key;
    for (const part of own)
      if (parts.positionOf(part) === packedParts.length)
        packedParts.push([files.positionOf(part.file), part.name, part.kind, part.line, part.hash]);
    packedKeys.push([
      hash,
      readsOutside ? 1 : 0,
      own.map(parts.positionOf),
      shared.map(keys.positionOf),
    ]);
    if (packedKeys.length % keysPerStep === 0) yield;
  }
  return {
    parts: packedParts,
    files: files.items(),
    keys: packedKeys,
    assets: [...assets].map(([asset, key]) => [asset, keys.positionOf(key)]),
    checks: [...checks].map(([id, key]) => [id, keys.positionOf(key)]),
    unread: keys.positionOf(unread),
  };
}

export function unpackCodeKeys(packed: PackedCodeKeys): CodeKeys {
  const parts = packed.parts.map(([file, name, kind, line, hash]): CodePart => {
    return { file: itemAt(packed.files, file), name, kind, line, hash };
  });
  const keys: CodeKey[] = [];
  const keyAt = (position: number): CodeKey => itemAt(keys, position);
  for (const [hash, readsOutside, own, shared] of packed.keys) {
    const ownParts = own.map((position) => itemAt(parts, position));
    keys.push(new CodeKey(hash, readsOutside === 1, ownParts, shared.map(keyAt)));
  }
  return {
    assets: new Map(packed.assets.map(([asset, position]) => [asset, keyAt(position)])),
    checks: new Map(packed.checks.map(([id, position]) => [id, keyAt(position)])),
    unread: keyAt(packed.unread),
  };
}

interface Table<Item> {
  has: (item: Item) => boolean;
  items: () => Item[];
  /** It adds the item if it is new. */
  positionOf: (item: Item) => number;
}

function table<Item>(): Table<Item> {
  const positions = new Map<Item, number>();
  return {
    has: (item: Item): boolean => positions.has(item),
    items: (): Item[] => [...positions.keys()],
    positionOf: (item: Item): number =>
      positions.get(item) ?? positions.set(item, positions.size).size - 1,
  };
}

function itemAt<Item>(items: Item[], position: number): Item {
  const item = items[position];
  if (item === undefined) throw new Error("The stored code keys are damaged.");
  return item;
}

export interface CodeChange {
  /** `added` and `removed` mean that the asset has begun or ceased to reach the part. */
  change: "edited" | "added" | "removed";
  /** As it is now, or as it was if it is removed. */
  part: CodePart;
}

/** Empty just if the hashes are equal. Edits come first, as they are the cause of the rest. */
export function codeChanges(before: CodeKey, now: CodeKey): CodeChange[] {
  if (before.hash === now.hash) return [];
  const nameOf = ({ file, name }: CodePart): string => `${file}\n${name}`;
  const [old, current] = [groupBy(before.parts, nameOf), groupBy(now.parts, nameOf)];
  const hashesOf = (parts: CodePart[]): string =>
    [...new Set(parts.map(({ hash }) => hash))].sort().join();
  const changes: Record<CodeChange["change"], CodePart[]> = { edited: [], added: [], removed: [] };
  for (const [name, parts] of current) {
    const was = old.get(name);
    if (was && hashesOf(was) === hashesOf(parts)) continue;
    const fresh = parts.find(({ hash }) => !was?.some((part) => part.hash === hash));
    changes[was ? "edited" : "added"].push(...(fresh ? [fresh] : parts.slice(0, 1)));
  }
  for (const [name, parts] of old)
    if (!current.has(name)) changes.removed.push(...parts.slice(0, 1));
  const found = (["edited", "added", "removed"] as const).flatMap((change) =>
    changes[change].map((part) => ({ change, part })),
  );
  const broken = found.filter(({ change, part }) => part.kind === "broken" && change !== "removed");
  if (broken.length > 0) return broken;
  // The same parts may be joined in another way.
  return found.length > 0
    ? found
    : now.parts.slice(0, 1).map((part) => ({ change: "edited", part }));
}

/** "rates.py: convert was edited" */
export function describeCodeChange({ change, part: { file, name, kind } }: CodeChange): string {
  if (kind === "broken")
    return change === "removed" ? `${file} was edited` : `${file} has a syntax error`;
  const what = name === "" ? file : `${file}: ${name}`;
  return `${what} ${{ edited: "was edited", added: "is now used", removed: "is no longer used" }[change]}`;
}
