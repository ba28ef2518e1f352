/** Gives a code key to the builds that have none yet, or notes why they cannot have one. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { codeKeyOf, type CodeKey } from "../../common/model/code-key.ts";
import type { Asset } from "../../common/model/graph.ts";
import { changeTimeIn } from "../client/stamps.ts";
import type { BuiltCode } from "../store/basis-table.ts";
import type { OpenBuilds } from "../store/build-table.ts";
import type { History } from "../store/history.ts";
import type { Definition } from "../store/snapshot-table.ts";
import type { Analysed } from "./key-source.ts";

export function settle(
  { bases, builds }: History,
  open: OpenBuilds,
  code: BuiltCode,
  asset: Asset | undefined,
): void {
  const basis = bases.find(open.basis);
  // What a solid reads is learnt from its runs, and so says nothing of an edit.
  const inputs = asset?.inferred ? undefined : asset?.deps;
  builds.rebase(open, bases.add({ ...basis, code, inputs }));
  if (basis?.code.state === "awaited") bases.remove(open.basis);
}

/** The key, unless it reaches a file that may not have been the same when the code ran. */
export function keyUnlessDoubted(
  { bases }: History,
  root: string,
  key: CodeKey,
  doubted: ReadonlySet<string>,
): BuiltCode {
  const reached = doubted.size > 0 ? key.parts.map(({ file }) => resolve(root, file)) : [];
  const file = reached.find((each) => doubted.has(each));
  return file === undefined ? bases.addKey(key) : { state: "doubted", file };
}

/**
 * For builds that no run of this runner watches. Those of other tools and of older stores take the
 * present key, so that later edits count. A killed runner's take it if their files are older.
 */
export function adopt(
  history: History,
  open: OpenBuilds,
  { asset, location: { root } }: Required<Definition>,
  { keys, stamps }: Analysed,
): void {
  const code = history.bases.find(open.basis)?.code;
  const since = code?.state === "awaited" ? code.since : undefined;
  const edited = since ? stamps.files.filter(([, stamp]) => changeTimeIn(stamp) > since) : [];
  const doubted = new Set(edited.map(([path]) => path));
  const settled: BuiltCode =
    code?.state === "inherited" && wasEdited(code)
      ? { state: "doubted", file: code.file }
      : keyUnlessDoubted(history, root, codeKeyOf(keys, asset.key), doubted);
  settle(history, open, settled, asset);
}

/** A function is unedited while its file holds the same lines, with none added at their end. */
function wasEdited({ file, text }: { file: string; text: string }): boolean {
  let source: string;
  try {
    source = readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  } catch {
    return false;
  }
  const start = source.indexOf(text.trimEnd());
  if (start < 0) return true;
  const following = /([^\n]*)(?:\n[ \t]*(?:#.*)?(?=\n))*\n?([ \t]*)(\S?)/y;
  following.lastIndex = start + text.trimEnd().length;
  const [, sameLine = "", indent = "", next = ""] = following.exec(source) ?? [];
  return sameLine.trim() !== "" || (/[^#]/.test(next) && indent.length > text.search(/\S/));
}
