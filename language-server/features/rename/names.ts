/** Finds the strings that take after an asset's name: its op's in run config, and its output's. */
import { isMap, isScalar, parseDocument } from "yaml";
import type { Analysis } from "../../analysis/analysis.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { given } from "../../analysis/evaluator/read.ts";
import type { Place } from "../../analysis/syntax/source.ts";
import type { Expression } from "../../analysis/syntax/tree.ts";
import { calledName, walk, type SyntaxNode } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";

const isText = (node: Expression | undefined, text: string): node is Expression =>
  node?.kind === "str" && node.value === text;

export function opNameUses(
  workspace: Workspace,
  analysis: Analysis,
  { spec, definition }: ResolvedAsset,
): Place[] {
  // A multi-asset's op is named after its function.
  const opName = spec.call === definition?.call ? definition.opName : undefined;
  if (opName === undefined) return [];
  return workspace
    .files()
    .filter(
      (file) =>
        /\.(py|ya?ml)$/.test(file) &&
        workspace.text(file)?.includes(opName) &&
        workspace.analysisOf(file) === analysis,
    )
    .flatMap((file) =>
      file.endsWith(".py")
        ? inPython(workspace.parsed(file)?.body ?? [], opName)
        : inYaml(workspace, file, opName),
    );
}

function inPython(body: SyntaxNode[], opName: string): Place[] {
  const found: Place[] = [];
  walk(body, (node) => {
    const tables =
      node.kind === "dict"
        ? node.entries.filter(({ key }) => isText(key, "ops"))
        : node.kind === "call"
          ? node.args.filter(
              ({ name }, index) =>
                name?.id === "ops" || (index === 0 && calledName(node)?.id === "RunConfig"),
            )
          : [];
    for (const { value } of tables) found.push(...keysNamed(value, opName));
    const [first] =
      node.kind === "call" && calledName(node)?.id.endsWith("_for_node") ? node.args : [];
    if (isText(first?.value, opName)) found.push(first.value);
    return true;
  });
  return found;
}

function inYaml(workspace: Workspace, file: string, opName: string): Place[] {
  const source = workspace.source(file);
  const ops = source && parseDocument(source.text).get("ops");
  const key = isMap(ops)
    ? ops.items.map((pair) => pair.key).find((each) => isScalar(each) && each.value === opName)
    : undefined;
  return source && isScalar(key) && key.range
    ? [{ source, start: key.range[0], end: key.range[1] }]
    : [];
}

/** An output of a multi-asset whose name gives the key is also named in the function. */
export function outputNameUses({ spec: { output, call }, definition }: ResolvedAsset): Place[] {
  const found: Place[] = [];
  if (output === undefined || !definition?.fn || given(call, "key", 1)) return found;
  walk([definition.fn.node], (node) => {
    for (const [index, { name, value }] of node.kind === "call" ? node.args.entries() : []) {
      const isOutputName = name
        ? name.id === "output_name"
        : index === 1 && node.kind === "call" && calledName(node)?.id === "Output";
      if (isOutputName && isText(value, output)) found.push(value);
      if (name?.id === "internal_asset_deps") found.push(...keysNamed(value, output));
    }
    return true;
  });
  return found;
}

function keysNamed(dict: Expression, name: string): Place[] {
  return dict.kind === "dict"
    ? dict.entries.map(({ key }) => key).filter((key) => isText(key, name))
    : [];
}
