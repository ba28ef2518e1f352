/** Finds parameters that may take a renamed asset by its name, where the graph does not show it. */
import type { Place } from "../../analysis/syntax/source.ts";
import type { Expression } from "../../analysis/syntax/tree.ts";
import { walk, type SyntaxNode } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { lastPart } from "../core/asset-names.ts";
import { filesWhere } from "../navigation/variables.ts";
import type { AssetUses } from "./uses.ts";

export function unreadInputs(workspace: Workspace, uses: AssetUses): Place[] {
  return [...ofUnreadFunctions(workspace, uses), ...passedOn(uses)];
}

const takesAssets = /(^|_)asset(_check)?$/;

/** Such as an asset in a branch for another environment, or one whose key could not be read. */
function ofUnreadFunctions(workspace: Workspace, { key, reach }: AssetUses): Place[] {
  const name = lastPart(key);
  const read = new Set<SyntaxNode | undefined>(
    [...reach, ...workspace.locations].flatMap(({ repository }) =>
      repository.assetDefinitions.map(({ fn, gap }) => (gap ? undefined : fn?.node)),
    ),
  );
  const converted = new Set(
    filesWhere(workspace, (text) => /\.from_(op|graph)\(/.test(text)).flatMap(({ file }) =>
      [...file.source.text.matchAll(/\.from_(?:op|graph)\(\s*(?:\w+\s*[.=]\s*)*(\w+)/g)].map(
        ([, node]) => node,
      ),
    ),
  );
  const found: Place[] = [];
  for (const { file } of filesWhere(workspace, (text) => text.includes(name))) {
    walk(file.body, (node) => {
      if (node.kind !== "function" || read.has(node)) return true;
      if (node.decorators.some(isAssetDecorator) || converted.has(node.name.id))
        found.push(...node.parameters.map((each) => each.name).filter(({ id }) => id === name));
      return true;
    });
  }
  return found;
}

function isAssetDecorator(decorator: Expression): boolean {
  const callee = decorator.kind === "call" ? decorator.callee : decorator;
  const name = callee.kind === "attribute" ? callee.name : callee;
  return name.kind === "name" && takesAssets.test(name.id);
}

/** An input that arrives in `**kwargs` keeps its name when those are spread into another call. */
function passedOn({ inputs }: AssetUses): Place[] {
  const found: Place[] = [];
  for (const { reader, parameter } of inputs) {
    const fn = reader.fn?.node;
    const rest = fn?.parameters.find(({ form }) => form === "**")?.name.id;
    if (!fn || parameter || rest === undefined) continue;
    walk(fn.body, (node) => {
      for (const { spread, value } of node.kind === "call" ? node.args : [])
        if (spread === "**" && value.kind === "name" && value.id === rest) found.push(value);
      return true;
    });
  }
  return found;
}
