/** Completes asset keys, groups and resource keys. All else is left to the Python extension. */
import { CompletionItemKind, type CompletionItem, type Position } from "vscode-languageserver";
import { uniqueBy } from "../../../common/collections.ts";
import { keyParts } from "../../../common/model/asset-key.ts";
import type { Asset, Graph } from "../../../common/model/graph.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import type { Source } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { isUsableName, lastPart } from "../core/asset-names.ts";
import { contextAtEndOf, type Bracket, type Context } from "./context.ts";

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
  const analysis = context && workspace.analysisOf(file);
  if (!source || !context || !analysis) return [];
  const { graph } = analysis;
  const isOwn = ownAssetTest(analysis, source, offset, context);
  const assets = (): Asset[] =>
    uniqueBy(
      workspace.locations
        .flatMap((each) => each.graph.assets)
        .filter(({ span, execution }) => span ?? execution !== "external"),
      ({ key }) => key,
    ).filter((asset) => !isOwn(asset));
  const items = context.string
    ? inString(
        context,
        graph,
        assets,
        stringEditor(source, context.string, offset),
        laterStrings(source.text.slice(offset)),
      )
    : inCode(context, graph, isOwn, laterParameters(source.text.slice(offset)));
  return uniqueBy(items, ({ label }) => label);
}

/** Tells the assets of the function whose parameters or `@asset` arguments are being typed. */
function ownAssetTest(
  { repository }: Analysis,
  { file, text }: Source,
  offset: number,
  { brackets, openDecorator = "" }: Context,
): (asset: Asset) => boolean {
  const spec = brackets.findLast(({ callee }) => /(^|\.)AssetSpec$/.test(callee));
  if (spec) return ({ key }) => key === spec.first;
  // The assets of a multi-asset may depend on each other, so its decorator is not one of these.
  const name = brackets[0]?.isSignature
    ? brackets[0].callee
    : /^(graph_)?asset$/.test(openDecorator)
      ? /^\s*(?:async\s+)?def\s+(\w+)/m.exec(text.slice(offset))?.[1]
      : undefined;
  if (name === undefined) return () => false;
  const keys = repository.assets
    .filter(
      ({ definition }) => definition?.fn?.name === name && definition.fn.at.source.file === file,
    )
    .map(({ key }) => key);
  return ({ key }) => (keys.length > 0 ? keys.includes(key) : key === name);
}

/** The names in the rest of a signature, as far as its first closing bracket. */
function laterParameters(rest: string): string[] {
  const signature = /^[^)]*(?=\))/.exec(rest)?.[0] ?? "";
  return [...signature.matchAll(/,\s*(\w+)/g)].flatMap(([, name]) => name ?? []);
}

/** The strings that follow the cursor's own, as far as the list has nothing else. */
function laterStrings(rest: string): string[] {
  const items = /^[\w/.-]*["']((?:\s*,\s*["'][\w/.-]*["'])*)/.exec(rest)?.[1] ?? "";
  return items.match(/[\w/.-]+/g) ?? [];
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
  later: string[],
): CompletionItem[] {
  const index = brackets.findLastIndex(({ callee }) => callee !== "");
  const call = brackets[index];
  if (!call) return [];
  const { callee } = call;
  const keyword = call.keyword || positionalKeyword(call);
  const lists = brackets.slice(index + 1);
  // In a call, only the strings of `assets("a", "b")` and the like are a list's items.
  const listed = (lists.at(-1) ?? (/AssetSelection\./.test(callee) ? call : undefined))?.strings;
  const unlisted = (items: CompletionItem[]): CompletionItem[] =>
    items.filter(({ label }) => !listed || ![...listed, ...later].includes(label));

  if (keyword === "group_name" || callee.endsWith("AssetSelection.groups")) {
    return unlisted(
      graph.assets.map(({ group }) =>
        edit({ label: group, kind: CompletionItemKind.Folder, detail: "asset group" }),
      ),
    );
  }
  if (/^(required_resource_keys|io_manager_key|input_manager_key)$/.test(keyword))
    return unlisted(resourceItems(graph).map((item) => edit(item)));
  if (/^((asset_)?selection|target)$/.test(keyword) || selectionCallees.test(callee))
    return unlisted(assets().map((asset) => edit(assetItem(asset))));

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
  const whole = assets().map((asset) => {
    const path = keyParts(asset.key);
    return edit(
      assetItem(asset),
      path.length > 1
        ? (quote) => `[${path.map((part) => quote + part + quote).join(", ")}]`
        : undefined,
    );
  });
  return unlisted(whole);
}

/** The name of an argument that is given by its position. */
function positionalKeyword({ callee, position }: Bracket): string {
  if (/(^|\.)define_asset_job$/.test(callee) && position === 1) return "selection";
  return /\.(load_)?asset_value$/.test(callee) && position === 0 ? "asset_key" : "";
}

function nextParts(assets: Asset[], before: string[]): string[] {
  const paths = assets
    .map(({ key }) => keyParts(key))
    .filter((path) => before.every((part, index) => path[index] === part));
  return paths.flatMap((path) => path[before.length] ?? []);
}

function inCode(
  { brackets, decorators, previous, word }: Context,
  graph: Graph,
  isOwn: (asset: Asset) => boolean,
  later: string[],
): CompletionItem[] {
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
    ? graph.assets.filter((asset) => asset.span && !isOwn(asset))
    : [];
  const taken = new Set([...(brackets.at(-1)?.names ?? []), ...later]);
  // Of two assets with one name, a parameter means the one that has no prefix.
  const keys = new Set<string>(graph.assets.map(({ key }) => key));
  const nameable = upstream.filter(({ key }) => key === lastPart(key) || !keys.has(lastPart(key)));
  return [
    ...nameable.map((asset) => ({
      ...assetItem(asset),
      label: lastPart(asset.key),
      detail: `upstream asset ${asset.key}`,
    })),
    ...resources,
  ].filter(({ label }) => isUsableName(label) && !taken.has(label));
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
