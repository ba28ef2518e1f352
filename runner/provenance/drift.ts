/** Compares what an asset was built from with its code and its config files as they are now. */
import { relative, resolve, sep } from "node:path";
import { cachedBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import {
  codeChanges,
  codeKeyOf,
  type CodeChange,
  type CodeKey,
  type CodeKeys,
} from "../../common/model/code-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Cause } from "../../common/model/outdated.ts";
import type { Drift } from "../status/judge.ts";
import type { Basis, BuiltCode } from "../store/basis-table.ts";
import type { History } from "../store/history.ts";
import { hashOfConfigs, type ReadConfig } from "./config-hash.ts";

export interface Present {
  /** Undefined if the analyser failed. */
  keysOf(location: CodeLocation, asset: AssetKey): CodeKeys | undefined;
  /** It was built a moment ago, and is about to get its code key. */
  isWatched(basis: Basis): boolean;
  /** Absent if no build had config files. */
  readConfig?: ReadConfig;
}

const maxNamedChanges = 5;

export function driftFrom(history: History, present: Present): Drift {
  return ({ asset, location }, basis) => {
    if (!location) return undefined;
    const { root } = location;
    const keys = present.keysOf(location, asset.key);
    if (present.isWatched(basis)) return undefined;
    const now = keys && codeKeyOf(keys, asset.key);
    return codeDrift(history, root, basis.code, now) ?? configDrift(root, basis, present);
  };
}

export function codeDrift(
  history: History,
  root: string,
  built: BuiltCode,
  now: CodeKey | undefined,
): Cause | undefined {
  const changes = changesSince(history, root, built, now);
  if (!changes) return undefined;
  const more = changes.length - maxNamedChanges;
  return {
    reason: "code",
    root,
    changes: changes.slice(0, maxNamedChanges),
    ...(more > 0 && { more }),
  };
}

const changesByHash = cachedBy<CodeKey, [], Map<string, CodeChange[]>>(() => new Map());

/** Undefined if there are none, and empty if they are not known. */
function changesSince(
  { bases }: History,
  root: string,
  built: BuiltCode,
  now: CodeKey | undefined,
): CodeChange[] | undefined {
  if (built.state === "doubted") {
    if (built.file === undefined) return [];
    const file = nameBelow(root, built.file);
    return [{ change: "edited", part: { file, name: "", kind: "file", line: 0, hash: "" } }];
  }
  if (!now) return [];
  if (built.state !== "known" || built.hash === now.hash) return undefined;
  const changes = changesByHash(now).get(built.hash) ?? codeChanges(bases.key(built.hash), now);
  changesByHash(now).set(built.hash, changes);
  return changes;
}

/** A file that is gone, as a temporary one soon is, says nothing. */
function configDrift(
  root: string,
  { op = "", config }: Basis,
  present: Present,
): Cause | undefined {
  const edited = config?.files?.find(([pattern, hash]) => {
    const configs = present.readConfig?.(root, pattern);
    return configs && (hashOfConfigs(configs, { op, resources: config.resources }) ?? "") !== hash;
  });
  return edited && { reason: "config", root, file: nameBelow(root, edited[0]) };
}

function nameBelow(root: string, file: string): string {
  return relative(root, resolve(root, file)).replaceAll(sep, "/");
}
