/** Finds text that may mean a renamed asset, or may not, such as a table's name in a query. */
import { groupBy, uniqueBy } from "../../../common/collections.ts";
import type { Position, Span } from "../../../common/model/span.ts";
import { baseName } from "../../../common/project/paths.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { encloses, spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { ParsedFile } from "../../analysis/syntax/tree.ts";
import { pathTo } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { lastPart } from "../core/asset-names.ts";
import { filesAndPresets } from "./names.ts";
import { unreadInputs } from "./unread-inputs.ts";
import type { AssetUses } from "./uses.ts";

const scanned = /\.(py|ipynb|sql|ya?ml|toml|sh|ps1|bat)$|\/(Makefile|[Jj]ustfile|Dockerfile)$/;

export const lineName = (at: Place): string =>
  `${baseName(at.source.file)}:${spanOf(at).start.line + 1}`;

/** One for each line. */
export function doubtsOf(workspace: Workspace, home: Analysis, uses: AssetUses): Place[] {
  const { key, ops, inputs, places } = uses;
  const unsure = [...uses.unsure, ...unreadInputs(workspace, uses)];
  const words = [lastPart(key), ...ops.map(({ text }) => text), ...inputs.map(({ name }) => name)];
  const pattern = new RegExp(
    `(?<!\\w)(${[...new Set(words)].join("|").replace(/[^\w|]/g, "\\$&")})(?!\\w)`,
    "g",
  );
  const edited = groupBy(places, ({ source }) => source.file);
  const isEdited = (word: Place): boolean =>
    !!edited.get(word.source.file)?.some((edit) => encloses(word, edit));
  const doubts = filesAndPresets(workspace, home).flatMap((file) => {
    const source = scanned.test(file) ? workspace.source(file) : undefined;
    if (!source) return [];
    const left = [...source.text.matchAll(pattern)]
      .map(({ index, 0: word }) => ({ source, start: index, end: index + word.length }))
      .filter((word) => !isEdited(word));
    const parsed = file.endsWith(".py") && left.length > 0 ? workspace.parsed(file) : undefined;
    return left.filter((word) => (parsed ? isInString(parsed, word) : !isInComment(word)));
  });
  return uniqueBy([...unsure.filter((at) => !isEdited(at)), ...doubts], lineId);
}

/** Where a place will lie once the edits on its line have made that longer or shorter. */
export function spanAfter(at: Place, edits: Place[], newName: string): Span {
  const { file, start, end } = spanOf(at);
  const lineStart = at.start - start.character;
  const shift = edits
    .filter((edit) => edit.source === at.source && edit.start >= lineStart && edit.end <= at.start)
    .reduce((sum, edit) => sum + newName.length - (edit.end - edit.start), 0);
  const moved = ({ line, character }: Position): Position => ({
    line,
    character: character + shift,
  });
  return { file, start: moved(start), end: moved(end) };
}

const lineId = (at: Place): string => `${spanOf(at).start.line} ${at.source.file}`;

/** Docstrings and comments are prose, and the names in an f-string's fields are variables. */
function isInString({ body }: ParsedFile, word: Place): boolean {
  const [node, parent] = pathTo(body, word).reverse();
  return (node?.kind === "str" || node?.kind === "fstring") && parent?.kind !== "expression";
}

function isInComment({ source, start }: Place): boolean {
  const line = source.text.slice(source.text.lastIndexOf("\n", start) + 1, start);
  return /^\s*(#|-- )/.test(line);
}
