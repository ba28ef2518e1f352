/** Completes asset keys, groups and resource keys. All else is left to the Python extension. */
import { CompletionItemKind, type CompletionItem, type Position } from "vscode-languageserver";
import { keyParts } from "../../../common/model/asset-key.ts";
import type { Asset, Graph } from "../../../common/model/graph.ts";
import type { Source } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { contextAtEndOf, type Context } from "./context.ts";

const keyKeywords =
  /^(deps|additional_deps|non_argument_deps|asset|asset_key|assets|monitored_assets)$/;
const keyCallees = /(^|\.)(AssetKey|AssetIn|AssetDep)$/;
const selectionCallees =
  /AssetSelection\.(assets|keys|checks_for_assets|from_string)$|from_user_string$/;

export function completionsAt(
  workspace: Workspace,
  file: string,
  position: Position,
): CompletionItem[] {
  const source = file.endsWith(".py") ? workspace.source(file) : undefined;
  const offset = source?.offsetAt(position) ?? 0;
  const context = source && contextAtEndOf(source.text.slice(0, offset));
  const graph = context && workspace.analysisOf(file)?.graph;
  if (!source || !context || !graph) return [];
  const assets = (): Asset[] => [
    ...new Map(
      workspace.locations
        .flatMap((each) => each.graph.assets)
        .filter(({ span, execution }) => span ?? execution !== "external")
        .map((asset) => [asset.key, asset]),
    ).values(),
  ];
  return context.string
    ? inString(context, graph, assets, stringEditor(source, context.string, offset))
    : inCode(context, graph);
}

/** Makes an item that replaces the string's content, or with `whole` its quotes too. */
type Editor = (item: CompletionItem, whole?: (quote: string) => string) => CompletionItem;

function stringEditor(
  source: Source,
  { start, quote }: NonNullable<Context["string"]>,
  offset: number,
): Editor {
  const rest = /^[\w/.-]*/.exec(source.text.slice(offset, offset + 200))?.[0] ?? "";
  const end = offset + rest.length;
  const closing = Number(source.text[end] === quote);
  return (item, whole) => {
    const [from, to] = whole ? [start, end + closing] : [start + 1, end];
    const range = { start: source.positionAt(from), end: source.positionAt(to) };
    return {
      ...item,
      filterText: (whole ? quote : "") + item.label,
      textEdit: { range, newText: whole?.(quote) ?? item.label },
    };
  };
}

function inString(
  { brackets }: Context,
  graph: Graph,
  assets: () => Asset[],
  edit: Editor,
): CompletionItem[] {
  const index = brackets.findLastIndex(({ opener }) => opener === "(");
  const call = brackets[index];
  if (!call) return [];
  const { callee, keyword } = call;
  const lists = brackets.slice(index + 1);

  if (keyword === "group_name" || callee.endsWith("AssetSelection.groups")) {
    return [...new Set(graph.assets.map(({ group }) => group))].map((label) =>
      edit({ label, kind: CompletionItemKind.Folder, detail: "asset group" }),
    );
  }
  if (/^(required_resource_keys|io_manager_key|input_manager_key)$/.test(keyword))
    return resourceItems(graph).map((item) => edit(item));
  if (keyword === "selection" || keyword === "target" || selectionCallees.test(callee))
    return assets().map((asset) => edit(assetItem(asset)));

  const takesOneKey = keyCallees.test(callee)
    ? ["", "key", "asset", "path"].includes(keyword)
    : /^asset(_key)?$/.test(keyword);
  if (!takesOneKey && !keyKeywords.test(keyword)) return [];
  const parts = lists[takesOneKey ? 0 : 1];
  if (parts)
    return nextParts(assets(), parts.strings).map((label) =>
      edit({ label, kind: CompletionItemKind.Struct, detail: "part of an asset key" }),
    );
  // Outside selections, a key of several parts has to be a list.
  return assets().map((asset) => {
    const path = keyParts(asset.key);
    return edit(
      assetItem(asset),
      path.length > 1
        ? (quote) => `[${path.map((part) => quote + part + quote).join(", ")}]`
        : undefined,
    );
  });
}

function nextParts(assets: Asset[], before: string[]): string[] {
  const paths = assets
    .map(({ key }) => keyParts(key))
    .filter((path) => before.every((part, index) => path[index] === part));
  return [...new Set(paths.flatMap((path) => path[before.length] ?? []))];
}

function inCode({ brackets, decorators, previous, word }: Context, graph: Graph): CompletionItem[] {
  if (/\.resources\.\w*$/.test(word)) return resourceItems(graph);
  const startsParameter = brackets.at(-1)?.isSignature && (previous === "(" || previous === ",");
  if (!startsParameter || !decorators.some((name) => /asset|^op$|sensor|schedule/.test(name)))
    return [];
  const resources = graph.resources
    .filter(({ type }) => type && /^[A-Z]/.test(type) && !type.includes("IOManager"))
    .map(({ key, type = "" }) => ({
      label: key,
      kind: CompletionItemKind.Interface,
      detail: `resource ${type}`,
      insertText: `${key}: ${type}`,
    }));
  const upstream = decorators.some((name) => name.endsWith("asset"))
    ? graph.assets.filter(({ span }) => span)
    : [];
  return [
    ...upstream.map((asset) => ({
      ...assetItem(asset),
      label: keyParts(asset.key).at(-1) ?? "",
      detail: `upstream asset ${asset.key}`,
    })),
    ...resources,
  ];
}

function assetItem({ key, group, description }: Asset): CompletionItem {
  return {
    label: key,
    kind: CompletionItemKind.Struct,
    detail: `asset in ${group}`,
    documentation: description,
  };
}

function resourceItems({ resources }: Graph): CompletionItem[] {
  return resources.map(({ key, type, description }) => ({
    label: key,
    kind: CompletionItemKind.Interface,
    detail: `resource ${type ?? ""}`.trim(),
    documentation: description,
  }));
}
