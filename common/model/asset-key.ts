import type { Branded } from "./brand.ts";

/** A key's parts joined by `/`. A slash inside a part is escaped as `\/`, as Dagster does. */
export type AssetKey = Branded<"AssetKey">;

export function assetKey(parts: readonly string[]): AssetKey {
  return parts.map((part) => part.replaceAll("/", "\\/")).join("/") as AssetKey;
}

export function keyParts(key: AssetKey): string[] {
  return key.split(/(?<!\\)\//).map((part) => part.replaceAll("\\/", "/"));
}

/** Where the last part starts in a key's text. */
export function lastPartStart(key: string): number {
  return /^.*(?<!\\)\//s.exec(key)?.[0].length ?? 0;
}
