/** Refuses to edit a string that names more than the asset, such as the table that it reads. */
import { baseName } from "../../../common/project/paths.ts";
import { textOf, type Place } from "../../analysis/syntax/source.ts";
import { calledName, pathTo, type SyntaxNode } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { destinationsOf, type Destination } from "../navigation/destinations.ts";
import { isIntegration, takesKeyFirst } from "../navigation/key-arguments.ts";
import { variableAt } from "../navigation/variables.ts";
import { lineName } from "./doubts.ts";
import type { AssetUses } from "./uses.ts";

const takesNames = /_for_(input|output|node)$|^(add_output_metadata|execute_in_process)$/;
const namingKeywords = /^(asset_keys?|(asset_)?selection|deps|key|run_config)$/;
const reports = /^(print|debug|info|warning|error|exception|\w+(Error|Exception))$/;
// A component's other attributes may mean anything.
const keyProperties = /^(key|deps|asset|asset_key|target|(asset_)?selection)$/;

/** A clause that says why, if there is such a string. */
export function sharedTextOf(
  workspace: Workspace,
  { mentions, derived }: AssetUses,
): string | undefined {
  const inData = mentions.find(({ at }) => !at.source.file.endsWith(".py") && !isComponentKey(at));
  if (inData) return `${lineName(inData.at)} names it too, and may mean a table or a file`;

  const literals = [
    ...mentions.flatMap(({ at }) => stringAround(workspace, at).slice(-1)),
    // An op's name lies in a dict of config, which may go anywhere. A constant is what is shared.
    ...derived.flatMap((at) => {
      const [holder, literal] = stringAround(workspace, at).slice(-2);
      return literal && holder?.kind === "assign" ? literal : [];
    }),
  ];
  for (const literal of literals) {
    const other = destinationsOf(workspace, literal).find((each) => !meansAsset(workspace, each));
    if (other)
      return `its name at ${lineName(literal)} is also used by ${lineName(other.operand)}, where it may mean something else`;
  }
  return undefined;
}

function stringAround(workspace: Workspace, at: Place): SyntaxNode[] {
  const { file } = at.source;
  const path = file.endsWith(".py") ? pathTo(workspace.parsed(file)?.body ?? [], at) : [];
  return path.at(-1)?.kind === "str" ? path : [];
}

function meansAsset(workspace: Workspace, { user, operand, callee }: Destination): boolean {
  if (user.kind === "comparison") return textOf(user).endsWith(".selected_output_names");
  if (user.kind === "subscript") {
    const { id, owner } = variableAt(workspace, user.object) ?? {};
    const parameters = owner?.node?.kind === "function" ? owner.node.parameters : [];
    return parameters.some(({ form, name }) => form === "**" && name.id === id);
  }
  if (user.kind !== "call" || callee?.kind === "class") return false;
  const keyword = user.args.find(({ value }) => value === operand)?.name?.id ?? "";
  // A notebook has a variable for each input.
  if (keyword === "ins" && isIntegration(callee)) return false;
  if (callee?.kind === "external" && callee.name.startsWith("dagster"))
    return callee.name !== "dagster.EnvVar";
  const called = calledName(user)?.id ?? "";
  return (
    [takesKeyFirst, takesNames, reports].some((pattern) => pattern.test(called)) ||
    namingKeywords.test(keyword)
  );
}

function isComponentKey({ source, start }: Place): boolean {
  if (!/^(defs|component)\.ya?ml$/.test(baseName(source.file))) return false;
  const property = [...source.text.slice(0, start).matchAll(/(\w+):\s/g)].at(-1)?.[1];
  return keyProperties.test(property ?? "");
}
