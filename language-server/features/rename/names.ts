/** Finds the strings that take after an asset's name: those of its op, its output, and inputs. */
import { isMap, isScalar, parseDocument } from "yaml";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { presetsFolder } from "../../../common/project/presets-folder.ts";
import { walkFiles } from "../../../common/project/walk.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { identifierOf } from "../../analysis/dagster/keys.ts";
import type { Assets } from "../../analysis/dagster/model.ts";
import type { Repository, ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { given, namedEntries, stringOf } from "../../analysis/evaluator/read.ts";
import { textOf, type Place, type Source } from "../../analysis/syntax/source.ts";
import type { CallNode, Expression } from "../../analysis/syntax/tree.ts";
import { calledName, walk, type SyntaxNode } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { lastPart } from "../core/asset-names.ts";
import type { NamedInput } from "../navigation/inputs.ts";
import { valueAt } from "../navigation/local-values.ts";
import { filesWhere } from "../navigation/variables.ts";

/** A name that Dagster makes from a key. The key's last part lies from `start` to `end` in it. */
export interface DerivedName {
  text: string;
  start: number;
  end: number;
}

function derivedName(text: string, key: AssetKey, suffix = ""): DerivedName {
  const end = text.length - suffix.length;
  return { text, start: end - lastPart(key).length, end };
}

export const respelled = ({ text, start, end }: DerivedName, name: string): string =>
  text.slice(0, start) + name + text.slice(end);

/** The ops of the asset and of its checks. A multi-asset's op is named after its function. */
export function opNamesOf({ assetsByKey, checks }: Repository, key: AssetKey): DerivedName[] {
  const own = (assetsByKey.get(key) ?? []).flatMap(({ spec, definition }) =>
    spec.call === definition?.call && definition.opName ? derivedName(definition.opName, key) : [],
  );
  const ofChecks = checks.flatMap(({ check, definition: { call, opName } }) =>
    check.asset.key === key && call.name === "dagster.asset_check" && opName
      ? derivedName(opName, key, `_${check.name}`)
      : [],
  );
  const stem = lastPart(key).replace(/[-.]/g, "_");
  return [...own, ...ofChecks].filter(({ text, start, end }) => text.slice(start, end) === stem);
}

/** The workspace's files, and the presets, which lie in a hidden folder. */
export function filesAndPresets(workspace: Workspace, { location }: Analysis): string[] {
  return [...workspace.files(), ...walkFiles(workspace.texts, presetsFolder(location.root))];
}

export function opNameUses(workspace: Workspace, home: Analysis, ops: DerivedName[]): Place[] {
  if (ops.length === 0) return [];
  // Locations may share a folder. A file is then the nearest one's only if that has such an op.
  const mayConfigure = (file: string): boolean => {
    const nearest = workspace.analysisOf(file) ?? home;
    if (nearest === home || home.imports(file)) return true;
    const isNamesake = ({ opName }: Assets): boolean => ops.some(({ text }) => text === opName);
    return (
      nearest.location.root === home.location.root &&
      !nearest.imports(file) &&
      !nearest.repository.assetDefinitions.some(isNamesake)
    );
  };
  const written = filesWhere(workspace, (text) => /\bops\b|RunConfig|_for_node/.test(text))
    .filter(({ file }) => mayConfigure(file.source.file))
    .flatMap(({ file }) => namesAmong(file.body, (node) => opNamesIn(home, node)));
  const inYaml = filesAndPresets(workspace, home).flatMap((file) => {
    const source = /\.ya?ml$/.test(file) ? workspace.source(file) : undefined;
    const mayHaveOne = source && ops.some(({ text }) => source.text.includes(text));
    return mayHaveOne && mayConfigure(file) ? opNamesInYaml(source) : [];
  });
  return ops.flatMap((op) => spelling(op, [...written, ...inYaml]));
}

/** A string, or a key of a dict. */
interface Written {
  text: string | undefined;
  at: Place;
}

function opNamesIn(analysis: Analysis, node: SyntaxNode): Written[] {
  const isOps = (key: Expression | undefined): boolean =>
    key?.kind === "str" && key.value === "ops";
  const isTable = (each: Expression | undefined): boolean =>
    each?.kind === "subscript" && isOps(each.index);
  const keys = (table: Expression | undefined): Written[] => keysOf(analysis, table);
  if (node.kind === "dict")
    return node.entries.flatMap(({ key, value }) => (isOps(key) ? keys(value) : []));
  if (node.kind === "subscript") return isTable(node.object) ? stringIn(analysis, node.index) : [];
  if (node.kind === "assign") return node.targets.some(isTable) ? keys(node.value) : [];
  if (node.kind !== "call") return [];
  const called = calledName(node)?.id ?? "";
  return called.endsWith("_for_node")
    ? stringIn(analysis, node.args[0]?.value)
    : keys(argumentIn(node, "ops", called === "RunConfig" ? 0 : undefined));
}

function opNamesInYaml(source: Source): Written[] {
  const ops = parseDocument(source.text).get("ops");
  return (isMap(ops) ? ops.items : []).flatMap(({ key }) =>
    isScalar(key) && key.range
      ? { text: String(key.value), at: { source, start: key.range[0], end: key.range[1] } }
      : [],
  );
}

/** An output of a multi-asset whose name gives the key is also named in the function. */
export function outputNameUses(
  analysis: Analysis,
  { key, spec, definition }: ResolvedAsset,
): Place[] {
  if (!definition?.fn || spec.call === definition.call) return [];
  const outs = namedEntries(given(definition.call, "outs"));
  if (spec.output !== undefined && !outs.some((each) => each.key.at === spec.key.token)) return [];
  const written = namesAmong([definition.fn.node], (node) => {
    if (node.kind === "return" && definition.graph) return keysOf(analysis, node.value);
    if (node.kind === "comparison" && textOf(node).endsWith(".selected_output_names"))
      return stringIn(analysis, node.operands[0]);
    if (node.kind !== "call") return [];
    const called = calledName(node)?.id ?? "";
    const position = /^(Output|add_output_metadata)$/.test(called)
      ? 1
      : called.endsWith("_for_output")
        ? 0
        : undefined;
    return [
      ...stringIn(analysis, argumentIn(node, "output_name", position)),
      ...keysOf(analysis, argumentIn(node, "internal_asset_deps")),
    ];
  });
  return spelling(derivedName(spec.output ?? identifierOf(spec.key), key), written);
}

/** A function asks its context about an input by name, and finds it under that name in `**kwargs`. */
export function inputNameUses(analysis: Analysis, { key, name, reader }: NamedInput): Place[] {
  const fn = reader.fn?.node;
  const rest = fn?.parameters.find(({ form }) => form === "**")?.name.id;
  const isRest = (node: Expression | undefined): boolean =>
    node?.kind === "name" && node.id === rest;
  const nameIn = (node: SyntaxNode): Expression | undefined => {
    if (node.kind === "subscript" && isRest(node.object)) return node.index;
    if (node.kind === "comparison" && isRest(node.operands[1])) return node.operands[0];
    if (node.kind !== "call" || node.callee.kind !== "attribute") return undefined;
    const { object, name: method } = node.callee;
    return isRest(object) || method.id.endsWith("_for_input")
      ? argumentIn(node, "input_name", 0)
      : undefined;
  };
  const written = namesAmong(fn?.body ?? [], (node) => stringIn(analysis, nameIn(node)));
  return spelling(derivedName(name, key), written);
}

function namesAmong(nodes: SyntaxNode[], namesIn: (node: SyntaxNode) => Written[]): Written[] {
  const found: Written[] = [];
  walk(nodes, (node) => {
    found.push(...namesIn(node));
    return true;
  });
  return found;
}

function argumentIn(
  { args }: CallNode,
  keyword: string,
  position?: number,
): Expression | undefined {
  return args.find(({ name }, index) => (name ? name.id === keyword : index === position))?.value;
}

function stringIn(analysis: Analysis, expression: Expression | undefined): Written[] {
  const value = expression && valueAt(analysis, expression);
  return value ? [{ text: stringOf(value), at: value.at }] : [];
}

function keysOf(analysis: Analysis, dict: Expression | undefined): Written[] {
  const entries = namedEntries(dict && valueAt(analysis, dict));
  return entries.map(({ name, key }) => ({ text: name, at: key.at }));
}

/** The asset's part of each place that spells the name out. */
function spelling(name: DerivedName, written: Written[]): Place[] {
  return written.flatMap(({ text, at }) => {
    const offset = text === name.text ? textOf(at).lastIndexOf(text) : -1;
    const start = at.start + offset;
    return offset < 0
      ? []
      : { source: at.source, start: start + name.start, end: start + name.end };
  });
}
