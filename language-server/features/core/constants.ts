/** Literals that are written once, under a name, and may be read in many places. */
import {
  occurrencesNamed,
  occurrencesOf,
  ownerOf,
  type Occurrence,
} from "../../analysis/syntax/scopes.ts";
import { encloses, type Place } from "../../analysis/syntax/source.ts";
import type { ParsedFile, StatementOf } from "../../analysis/syntax/tree.ts";
import { targetNames, walk } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";

export type Constant = Occurrence & { binder: StatementOf<"assign" | "for"> };

/**
 * The variable that gets the literal at this place, alone or in a container. An argument of a call
 * is not one, since it means the same to all who use the result.
 */
export function constantAround(file: ParsedFile, at: Place): Constant | undefined {
  let binder = undefined as Constant["binder"] | undefined;
  walk(file.body, (node) => {
    if (!encloses(node, at)) return false;
    if (node.kind === "assign" && node.value && encloses(node.value, at)) binder = node;
    else if (node.kind === "for" && encloses(node.iterable, at)) binder = node;
    else if (node.kind === "call" || node.kind === "name") binder = undefined;
    return true;
  });
  if (!binder) return undefined;
  const [name] = targetNames(binder.kind === "assign" ? binder.targets[0] : binder.target);
  const written = name && occurrencesNamed(file, name.id).find((each) => each.name === name);
  return written && { ...written, binder };
}

/** Whether more than one place reads it. In other files, anything of its name is taken to be it. */
export function isShared(
  workspace: Workspace,
  file: ParsedFile,
  { name: { id }, scope }: Constant,
): boolean {
  const isRead = ({ binder }: Occurrence): boolean => !binder;
  const owner = ownerOf(scope, id);
  let reads = occurrencesOf(file, owner, id).filter(isRead).length;
  if (owner.node?.kind === "function") return reads > 1;
  for (const path of workspace.files()) {
    const mayRead = path.endsWith(".py") && workspace.text(path)?.includes(id);
    const other = mayRead ? workspace.parsed(path) : undefined;
    if (!other) continue;
    const names = [id];
    walk(other.body, (node) => {
      if (node.kind === "attribute" && node.name.id === id) reads++;
      if (node.kind === "from" && node.names !== "*")
        names.push(...node.names.flatMap(({ name, alias }) => (name.id === id && alias?.id) || []));
      return true;
    });
    const elsewhere =
      other === file ? [] : [...new Set(names)].flatMap((each) => occurrencesNamed(other, each));
    reads += elsewhere.filter(
      (each) => isRead(each) && !ownerOf(each.scope, each.name.id).parent,
    ).length;
  }
  return reads > 1;
}
