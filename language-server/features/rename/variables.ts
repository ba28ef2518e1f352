/** Finds the uses of the Python names that an asset's name is tied to: its function, and parameters. */
import type { Analysis } from "../../analysis/analysis.ts";
import type { FunctionValue, Parameter, Value } from "../../analysis/evaluator/values.ts";
import { encloses, type Place } from "../../analysis/syntax/source.ts";
import type { Expression, FunctionNode, Statement } from "../../analysis/syntax/tree.ts";
import {
  boundNames,
  childrenOf,
  targetNames,
  walk,
  type SyntaxNode,
} from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";

interface Search {
  name: string;
  /** Whether a function's own variable of that name is the one being renamed. */
  isOurs(fn: FunctionNode): boolean;
  /** Finds uses that are not plain variables. */
  also?(node: SyntaxNode): Place[];
}

/** The parameter, its uses in the body, and keywords for it in direct calls such as tests make. */
export function parameterUses(workspace: Workspace, parameter: Parameter): Place[] {
  const { name, at } = parameter;
  let owner: FunctionNode | undefined;
  walk(workspace.parsed(at.source.file)?.body ?? [], (node) => {
    if (node.kind === "function" && encloses(node, at)) owner = node;
    return encloses(node, at);
  });
  if (!owner) return [];
  const fn = owner;
  const keywords = filesWith(workspace, fn.name.id).flatMap(({ file, analysis, body }) => {
    const found: Place[] = [];
    walk(body, (node) => {
      const isCall =
        node.kind === "call" &&
        node.args.some((each) => each.name?.id === name) &&
        isMadeBy(analysis.valueOf(file, node.callee), fn);
      if (isCall)
        found.push(...node.args.flatMap((each) => (each.name?.id === name ? [each.name] : [])));
      return true;
    });
    return found;
  });
  return [at, ...usesIn(fn.body, { name, isOurs: () => false }, true), ...keywords];
}

/** The `def`, and every import and use of it in the workspace. */
export function functionUses(workspace: Workspace, { node: definition }: FunctionValue): Place[] {
  const name = definition.name.id;
  return filesWith(workspace, name).flatMap(({ file, analysis, body }) => {
    const imported = (statement: Statement, unaliased: boolean): Place[] =>
      statement.kind === "from" && statement.names !== "*"
        ? statement.names
            .filter((each) => each.name.id === name && !(unaliased && each.alias))
            .filter(() => isMadeBy(analysis.importedValue(file, statement, name), definition))
            .map((each) => each.name)
        : [];
    const isGlobal = isMadeBy(analysis.module(file)?.scope.variables.get(name), definition);
    const search: Search = {
      name,
      isOurs: (fn) =>
        (fn !== definition &&
          encloses(fn, definition) &&
          boundNames(fn.body).includes(definition.name)) ||
        fn.body.some((each) => imported(each, true).length > 0),
      also(node) {
        if (node.kind === "from") return imported(node, false);
        if (node.kind === "attribute")
          return node.name.id === name && isMadeBy(analysis.valueOf(file, node), definition)
            ? [node.name]
            : [];
        return isGlobal && node.kind === "assign"
          ? exportedAs(node.targets[0], node.value, name)
          : [];
      },
    };
    return usesIn(body, search, isGlobal);
  });
}

function exportedAs(
  target: Expression | undefined,
  value: Expression | undefined,
  name: string,
): Place[] {
  if (
    target?.kind !== "name" ||
    target.id !== "__all__" ||
    (value?.kind !== "list" && value?.kind !== "tuple")
  )
    return [];
  return value.items
    .filter((item) => item.kind === "str" && item.value === name)
    .map(({ source, start, end }) => ({ source, start: start + 1, end: end - 1 }));
}

function isMadeBy(value: Value | undefined, node: FunctionNode): boolean {
  return value?.kind === "assets" && value.fn?.node === node;
}

function filesWith(
  workspace: Workspace,
  word: string,
): { file: string; analysis: Analysis; body: Statement[] }[] {
  return workspace.files().flatMap((file) => {
    const analysis =
      file.endsWith(".py") && workspace.text(file)?.includes(word)
        ? workspace.analysisOf(file)
        : undefined;
    return analysis ? [{ file, analysis, body: workspace.parsed(file)?.body ?? [] }] : [];
  });
}

/** `inScope` says whether the bare name means our variable among these nodes. */
function usesIn(nodes: SyntaxNode[], search: Search, inScope: boolean): Place[] {
  return nodes.flatMap((node): Place[] => {
    const special = search.also?.(node) ?? [];
    const within = (inner: (SyntaxNode | undefined)[], scoped = inScope): Place[] =>
      usesIn(
        inner.filter((each) => each !== undefined),
        search,
        scoped,
      );
    switch (node.kind) {
      case "name":
        return inScope && node.id === search.name ? [node] : [];
      case "attribute":
        return [...special, ...within([node.object])];
      case "call":
        return within([node.callee, ...node.args.map(({ value }) => value)]);
      case "from":
      case "import":
        return special;
      case "comprehension": {
        const isShadowed = node.clauses.some(({ target }) =>
          targetNames(target).some(({ id }) => id === search.name),
        );
        return isShadowed ? within([node.clauses[0]?.value]) : within(childrenOf(node));
      }
      case "function": {
        const own = [...node.parameters.map(({ name }) => name), ...boundNames(node.body)];
        const outside = [
          node.name,
          ...node.decorators,
          ...node.parameters.flatMap((each) => [each.annotation, each.default]),
        ];
        return [
          ...within(outside),
          ...within(
            node.body,
            search.isOurs(node) || (inScope && !own.some(({ id }) => id === search.name)),
          ),
        ];
      }
      default:
        return [...special, ...within(childrenOf(node))];
    }
  });
}
