/** Each asset's status, with the reason if it is outdated. No Python runs for this. */
import { readFileSync } from "node:fs";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus, Outdated } from "../../common/model/asset-status.ts";
import type { Code } from "../store/asset-table.ts";
import type { History } from "../store/history.ts";

export function assetStatuses({ assets, snapshots }: History): AssetStatus[] {
  const loaded = snapshots.graphs().flatMap((graph) => graph.assets);
  // An asset may be external in one location, and defined in another.
  const defined = loaded.filter(({ execution }) => execution === "materializable");
  const deps = new Map(defined.map(({ key, deps }) => [key, deps]));
  const keys = new Set([...assets.keys(), ...loaded.map(({ key }) => key)]);
  const statuses = new Map([...keys].map((key) => [key, assets.status(key)]));
  const code = assets.code();
  const wasEdited = editDetector();

  const outdated = ({ key, latest }: AssetStatus): Outdated | undefined => {
    if (!latest) return undefined;
    if (wasEdited(code.get(key))) return { reason: "code-edited" };
    const upstream = deps.get(key)?.find((parent: AssetKey) => {
      const theirs = statuses.get(parent)?.latest;
      const related =
        !latest.partition || !theirs?.partition || theirs.partition === latest.partition;
      return parent !== key && theirs && related && theirs.at > latest.at && deps.has(parent);
    });
    return upstream && { reason: "upstream-newer", upstream };
  };
  return [...statuses.values()].map((status) => ({ ...status, outdated: outdated(status) }));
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
