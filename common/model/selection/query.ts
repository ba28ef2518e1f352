/** An asset selection, as Dagster's strings and its `AssetSelection` methods can state one. */
import type { AssetKey } from "../asset-key.ts";

/** `Key` and `At` let the analyser keep where in the source each part was written. */
export type AssetQuery<Key extends { key: AssetKey } = { key: AssetKey }, At = unknown> = (
  | { is: "all" | "nothing" }
  | { is: "unknown"; reason?: string }
  /** With `mayMiss`, as in `key:"a"`, a key that does not exist is no mistake. */
  | { is: "keys"; keys: Key[]; mayMiss?: boolean }
  /** `value` may hold `*` wildcards. For a tag it is `key=value`. */
  | { is: "attribute"; name: string; value: string; at: At }
  | { is: "and" | "or" | "minus"; left: AssetQuery<Key, At>; right: AssetQuery<Key, At> }
  | { is: "upstream" | "downstream"; of: AssetQuery<Key, At>; depth: number; includeSelf: boolean }
  | { is: "roots" | "sinks" | "whole-multi-assets"; of: AssetQuery<Key, At> }
  /** Selects checks of those assets, and no asset. */
  | { is: "checks"; of: AssetQuery<Key, At> }
) & {
  /** It was given `include_sources`. */
  withSources?: boolean;
};
