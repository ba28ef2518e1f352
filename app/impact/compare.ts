/** Puts the differences between two sides together. */
import { basename } from "node:path";
import { groupBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import {
  mayDiffer,
  type AssetChange,
  type Base,
  type Impact,
  type Mark,
  type Reason,
} from "../../common/model/impact.ts";
import { markAssets } from "./assets.ts";
import { touchedBy } from "./jobs.ts";
import { leftOutChanges } from "./left-out.ts";
import { Differences } from "./reasons.ts";
import type { Blind, Side } from "./side.ts";
import { warningsOf } from "./warnings.ts";

/** `unread` is what the two sides cannot know that they lack. */
export function compareSides(base: Base, before: Side, now: Side, unread: Blind[]): Impact {
  const differences = new Differences(before, now);
  const assets = markAssets(before, now, differences);
  const all = new Map<string, Mark>(assets);
  const doubt = (blind: Blind, when: string): void => {
    const { label, file, line, reason } = blind;
    const path = now.pathOf(file) || ".";
    const name = label === "" || label === basename(file) ? path : `${label} (${path})`;
    const reasons: Reason[] = [
      ...(all.get(name)?.reasons ?? []),
      { kind: "unread", text: when + reason, ...now.placeOf(file, line) },
    ];
    all.set(name, { change: "unknown", reasons });
  };
  for (const blind of [...now.unread, ...unread, ...leftOutChanges(before, now)]) doubt(blind, "");
  const stillUnread = groupBy(now.unread, ({ file, reason }) => `${file}\n${reason}`);
  for (const blind of before.unread)
    if (!stillUnread.get(`${blind.file}\n${blind.reason}`)?.pop()) doubt(blind, "at the base, ");

  const names = [...all.keys()].sort();
  const listed = (change: AssetChange): AssetKey[] =>
    names.filter((name) => all.get(name)?.change === change) as AssetKey[];
  const parentsOf = (key: AssetKey): AssetKey[] =>
    now.parents.get(key) ?? before.parents.get(key) ?? [];
  const isOnPath = (key: AssetKey): boolean => mayDiffer(assets.get(key));
  return {
    repository: now.top,
    base,
    added: listed("added"),
    removed: listed("removed"),
    changed: listed("changed"),
    downstream: listed("downstream"),
    unknown: listed("unknown"),
    adjusted: listed("adjusted"),
    reasons: Object.fromEntries(names.map((name) => [name, all.get(name)?.reasons ?? []])),
    ...touchedBy(before, now, assets, differences),
    warnings: warningsOf(before, now, assets),
    edges: (names as AssetKey[]).filter(isOnPath).flatMap((key) =>
      parentsOf(key)
        .filter(isOnPath)
        .map((dep): [string, string] => [dep, key]),
    ),
  };
}
