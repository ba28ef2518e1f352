/** Finds text that may mean a renamed asset, or may not, such as a table's name in a query. */
import { groupBy, uniqueBy } from "../../../common/collections.ts";
import { baseName } from "../../../common/project/paths.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { occurrencesNamed } from "../../analysis/syntax/scopes.ts";
import { encloses, spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { ParsedFile } from "../../analysis/syntax/tree.ts";
import { walk } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { constantAround } from "../core/constants.ts";
import { lastPart } from "../core/asset-names.ts";
import { filesAndPresets } from "./names.ts";
import type { AssetUses } from "./uses.ts";

export const lineName = (at: Place): string =>
  `${baseName(at.source.file)}:${spanOf(at).start.line + 1}`;

/** One for each line, in the order of the files. */
export function doubtsOf(
  workspace: Workspace,
  home: Analysis,
  { key, ops, places }: AssetUses,
): Place[] {
  const words = [lastPart(key), ...ops.map(({ text }) => text)];
  const pattern = new RegExp(`(?<!\\w)(${words.join("|").replace(/[^\w|]/g, "\\$&")})(?!\\w)`, "g");
  const edited = groupBy(places, ({ source }) => source.file);
  const doubts = filesAndPresets(workspace, home).flatMap((file) => {
    const source = /\.(py|sql|ya?ml|toml|sh)$/.test(file) ? workspace.source(file) : undefined;
    if (!source) return [];
    const edits = edited.get(file) ?? [];
    const left = [...source.text.matchAll(pattern)]
      .map(({ index, 0: word }) => ({ source, start: index, end: index + word.length }))
      .filter((word) => !edits.some((edit) => encloses(word, edit)));
    const parsed =
      file.endsWith(".py") && left.length + edits.length > 0 ? workspace.parsed(file) : undefined;
    if (!parsed) return left;
    return [...inStrings(parsed, left), ...edits.flatMap((edit) => readsOfConstant(parsed, edit))];
  });
  return uniqueBy(doubts, (at) => `${spanOf(at).start.line} ${at.source.file}`);
}

/** Docstrings and comments are prose, and the names in an f-string's fields are variables. */
function inStrings({ body }: ParsedFile, words: Place[]): Place[] {
  return words.filter((word) => {
    let isText = false;
    walk(body, (node, parent) => {
      if (!encloses(node, word)) return false;
      const isDocstring = parent?.kind === "expression" && parent.value === node;
      isText = (node.kind === "str" || node.kind === "fstring") && !isDocstring;
      return true;
    });
    return isText;
  });
}

/** A function that reads an edited constant gets the new name, perhaps for a table or a file. */
function readsOfConstant(file: ParsedFile, edit: Place): Place[] {
  const constant = constantAround(file, edit);
  if (constant?.binder.kind !== "assign" || constant.scope.parent) return [];
  if (constant.binder.value?.kind !== "str") return [];
  return occurrencesNamed(file, constant.name.id)
    .filter(({ scope }) => scope.node?.kind === "function")
    .map(({ name }) => name);
}
