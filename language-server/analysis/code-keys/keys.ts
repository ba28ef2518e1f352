/** Works out the code keys of a location. It pauses often, so that an editor can be heard. */
import { groupBy } from "../../../common/collections.ts";
import { checkId, type CodeKey, type CodeKeys } from "../../../common/model/code-key.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Texts } from "../texts.ts";
import { AssetReach } from "./assets.ts";
import { keyOf, Reach } from "./digest.ts";
import { PythonReach, type Loaded } from "./python-reach.ts";
import { unreadReach } from "./unread.ts";

export interface ReadCodeKeys extends CodeKeys {
  /** The files that the keys were read from, by absolute path. */
  files: ReadonlySet<string>;
  /** The files that a key reads, and leaves out because a run may write them. By absolute path. */
  written: ReadonlyMap<CodeKey, string[]>;
}

export function* codeKeysOf(texts: Texts, loaded: Loaded): Generator<void, ReadCodeKeys> {
  const { program, repository, components } = loaded;
  const python = new PythonReach(texts, program);
  yield* python.prepare(loaded);
  const roots = new AssetReach(python, program, repository, components);

  const assets = new Map<AssetKey, CodeKey>();
  for (const [key, same] of repository.assetsByKey) {
    const next = same.map(roots.asset);
    const root = next.length === 1 && next[0] ? next[0] : new Reach(() => ({ next }));
    assets.set(key, yield* keyOf(root, python.hash));
  }
  const inferred = repository.jobs.flatMap(({ definition }) =>
    definition.kind === "job" ? (definition.pipeline?.assets ?? []) : [],
  );
  for (const [key, writers] of groupBy(inferred, (each) => each.key)) {
    const next = writers.flatMap(({ solid }) => roots.solid(solid));
    assets.set(key, yield* keyOf(new Reach(() => ({ next })), python.hash));
  }
  const checks = new Map<string, CodeKey>();
  for (const { check, definition } of repository.checks) {
    const node = roots.check(check, definition, repository.assetsByKey.get(check.asset.key)?.[0]);
    checks.set(checkId(check.asset.key, check.name), yield* keyOf(node, python.hash));
  }
  const unread = yield* keyOf(
    yield* unreadReach(python, roots, repository, components),
    python.hash,
  );
  return { assets, checks, unread, files: python.other.read, written: python.other.written() };
}
