/** A file that a run may write is in no key. One that is committed may still be edited on a branch. */
import { addTo } from "../../common/collections.ts";
import type { CodeKey } from "../../common/model/code-key.ts";
import type { Reason } from "../../common/model/impact.ts";
import type { Side, Site } from "./side.ts";

// A run may have rewritten a whole folder.
const maxReasons = 8;

/** By each key that reads such a file, at any depth. One that the base lacks is taken for a run's output. */
export function editsOfWrittenFiles(
  base: Side,
  head: Side,
  { keys }: Site,
): Map<CodeKey, Reason[]> {
  const isEdited = (file: string): boolean => {
    const old = base.textOf(file);
    return old !== undefined && old !== head.textOf(file);
  };
  const reasons = new Map<CodeKey, Reason[]>();
  let users: Map<CodeKey, CodeKey[]> | undefined;
  for (const [read, files] of keys.written)
    for (const file of files.filter(isEdited).slice(0, maxReasons)) {
      users ??= usersOf(keys.assets.values());
      const text = `${head.pathOf(file)} was edited, and a run may write it`;
      const reached = new Set([read]);
      for (const key of reached) {
        addTo(reasons, key, { kind: "file", text, ...head.placeOf(file) });
        for (const user of users.get(key) ?? []) reached.add(user);
      }
    }
  return reasons;
}

/** It stops at a key that reads nothing outside, as an IO manager's does. */
function usersOf(roots: Iterable<CodeKey>): Map<CodeKey, CodeKey[]> {
  const users = new Map<CodeKey, CodeKey[]>();
  const keys = new Set(roots);
  for (const key of keys)
    for (const inner of key.readsOutside ? key.shared : []) {
      addTo(users, inner, key);
      keys.add(inner);
    }
  return users;
}
