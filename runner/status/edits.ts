/** Tells which of an asset's results came from code that has been edited since. */
import { readFileSync } from "node:fs";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetTable, Code } from "../store/asset-table.ts";

/** Results from before this time came from other code. It is infinite if all of them did. */
export type CodeSince = (asset: AssetKey) => number;

/** Reads each file once, so make a new one for each question. */
export function codeSince(assets: AssetTable): CodeSince {
  const codes = assets.code();
  const wasEdited = editDetector();
  return (asset) => {
    const code = codes.get(asset);
    return wasEdited(code) ? Infinity : (code?.since ?? 0);
  };
}

/** A function is unedited while its file holds the same lines, with none added at their end. */
function editDetector(): (code: Code | undefined) => boolean {
  const files = new Map<string, string | undefined>();
  return (code) => {
    if (!code) return false;
    if (!files.has(code.file)) files.set(code.file, readSource(code.file));
    const source = files.get(code.file);
    if (source === undefined) return false;

    const text = code.text.trimEnd();
    const start = source.indexOf(text);
    if (start < 0) return true;
    const following = /([^\n]*)(?:\n[ \t]*(?:#.*)?(?=\n))*\n?([ \t]*)(\S?)/y;
    following.lastIndex = start + text.length;
    const [, sameLine = "", indent = "", next = ""] = following.exec(source) ?? [];
    return sameLine.trim() !== "" || (/[^#]/.test(next) && indent.length > text.search(/\S/));
  };
}

function readSource(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8").replaceAll("\r\n", "\n");
  } catch {
    return undefined;
  }
}
