/** What is wrong for one reader of a constant may be right for the others, so no fix edits one. */
import type { Span } from "../../../common/model/span.ts";
import { pathTo } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import type { Diagnostic } from "../../rules/core/finding.ts";
import { destinationsOf } from "../navigation/destinations.ts";

const literals = new Set(["str", "int", "float", "bool", "none", "list", "tuple", "set", "dict"]);

// These make plain values, which mean nothing until something else takes them.
const valueMakers = /^dagster\.(AssetKey|AssetSelection|AssetIn|AssetDep|RunConfig)\b/;

export function editsSharedConstant(workspace: Workspace, { rule, fix }: Diagnostic): boolean {
  // A migration rewrites a constant together with all its readers.
  return rule !== "removed-name" && !!fix?.edits.some(({ span }) => isShared(workspace, span));
}

function isShared(workspace: Workspace, { file, start, end }: Span): boolean {
  const parsed = file.endsWith(".py") ? workspace.parsed(file) : undefined;
  if (!parsed) return false;
  const { source, body } = parsed;
  const path = pathTo(body, { source, start: source.offsetAt(start), end: source.offsetAt(end) });
  const edited = path.at(-1);
  if (!edited || !literals.has(edited.kind)) return false;
  return destinationsOf(workspace, edited, valueMakers).length > 1;
}
