/** The code key of each top-level statement that may define something. */
import { resolve } from "node:path";
import { addTo, cachedBy } from "../../common/collections.ts";
import type { CodeKey } from "../../common/model/code-key.ts";
import { spanOf, type Place } from "../../language-server/analysis/syntax/source.ts";
import type { Site } from "./side.ts";

/** That of the top-level statement that holds the place. */
export function keyAt(site: Site, place: Place): CodeKey | undefined {
  const { file, start } = spanOf(place);
  return statementsIn(site)
    .get(file)
    ?.findLast(({ line }) => line <= start.line)?.key;
}

export const statementsIn = cachedBy(({ keys, analysis }: Site) => {
  const byName = new Map<string, { line: number; key: CodeKey }[]>();
  const reached = new Set([keys.unread]);
  for (const key of reached) {
    for (const inner of key.shared) reached.add(inner);
    for (const { file, name, line } of key.own) if (name !== "") addTo(byName, file, { line, key });
  }
  const { root } = analysis.location;
  return new Map(
    [...byName].map(([file, all]) => [resolve(root, file), all.sort((a, b) => a.line - b.line)]),
  );
});
