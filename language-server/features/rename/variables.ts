/** Finds the uses of the Python names that an asset's name is tied to: its function, and parameters. */
import type { Analysis } from "../../analysis/analysis.ts";
import type { Parameter, Value } from "../../analysis/evaluator/values.ts";
import {
  occurrencesNamed,
  occurrencesOf,
  ownerOf,
  scopesOf,
  type LexicalScope,
  type Occurrence,
} from "../../analysis/syntax/scopes.ts";
import type { Place } from "../../analysis/syntax/source.ts";
import type { FunctionNode, ParsedFile } from "../../analysis/syntax/tree.ts";
import { walk, type SyntaxNode } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { valueAt } from "../navigation/local-values.ts";

export interface Variable {
  file: ParsedFile;
  owner: LexicalScope;
  occurrences: Occurrence[];
}

export interface NameUses {
  variables: Variable[];
  /** Where the name is no variable: keywords, attributes, imports and `__all__`. */
  others: Place[];
}

/** The parameter, its uses in the body, and keywords for it in direct calls such as tests make. */
export function parameterUses(workspace: Workspace, { name, at }: Parameter): NameUses {
  const home = workspace.parsed(at.source.file);
  const written = home && occurrencesNamed(home, name).find((each) => each.name.start === at.start);
  const fn = written?.binder;
  if (!home || fn?.kind !== "function" || !written) return { variables: [], others: [] };
  const others: Place[] = [];
  const isCaller = (text: string): boolean => text.includes(fn.name.id) && text.includes(name);
  for (const { analysis, file } of filesWhere(workspace, isCaller)) {
    walk(file.body, (node) => {
      if (node.kind !== "call") return true;
      const keyword = node.args.find((each) => each.name?.id === name)?.name;
      if (keyword && isMadeBy(valueAt(analysis, node.callee), fn)) others.push(keyword);
      return true;
    });
  }
  return { variables: [variableOf(home, written.scope, name)], others };
}

/** The `def`, and every import and use of it in the workspace. */
export function functionUses(workspace: Workspace, definition: FunctionNode): NameUses {
  const { id } = definition.name;
  const uses: NameUses = { variables: [], others: [] };
  const mayHaveIt = (text: string): boolean => text.includes(id) || /\bimport\s*\*/.test(text);
  for (const { analysis, file } of filesWhere(workspace, mayHaveIt)) {
    const path = file.source.file;
    const isGlobal = isMadeBy(analysis.module(path)?.scope.variables.get(id), definition);
    const imported: Place[] = [];
    walk(file.body, (node) => {
      if (node.kind === "from" && node.names !== "*") {
        const names = node.names.map(({ name }) => name).filter((name) => name.id === id);
        if (names.length > 0 && isMadeBy(analysis.importedValue(path, node, id), definition))
          imported.push(...names);
      }
      const isAttribute = node.kind === "attribute" && node.name.id === id;
      if (isAttribute && isMadeBy(valueAt(analysis, node), definition)) uses.others.push(node.name);
      if (isGlobal) uses.others.push(...exportedAs(node, id));
      return true;
    });
    const owners = occurrencesNamed(file, id)
      .filter(({ name }) => name === definition.name || imported.includes(name))
      .map(({ scope }) => ownerOf(scope, id));
    if (isGlobal) owners.push(scopesOf(file).module);
    uses.variables.push(...[...new Set(owners)].map((owner) => variableOf(file, owner, id)));
    uses.others.push(...imported);
  }
  return uses;
}

function variableOf(file: ParsedFile, owner: LexicalScope, id: string): Variable {
  return { file, owner, occurrences: occurrencesOf(file, owner, id) };
}

function exportedAs(node: SyntaxNode, name: string): Place[] {
  if (node.kind !== "assign" && node.kind !== "augment") return [];
  const [target, { value }] = [node.kind === "assign" ? node.targets[0] : node.target, node];
  if (target?.kind !== "name" || target.id !== "__all__") return [];
  return (value?.kind === "list" || value?.kind === "tuple" ? value.items : [])
    .filter((item) => item.kind === "str" && item.value === name)
    .map(({ source, start, end }) => ({ source, start: start + 1, end: end - 1 }));
}

function isMadeBy(value: Value | undefined, node: FunctionNode): boolean {
  const fn = value && "fn" in value ? value.fn : value;
  return fn?.kind === "function" && fn.node === node;
}

/** The Python files whose text passes the test, each with the location that it belongs to. */
export function filesWhere(
  workspace: Workspace,
  test: (text: string) => boolean,
): { file: ParsedFile; analysis: Analysis }[] {
  return workspace.files().flatMap((path) => {
    if (!path.endsWith(".py") || !test(workspace.text(path) ?? "")) return [];
    const [file, analysis] = [workspace.parsed(path), workspace.analysisOf(path)];
    return file && analysis ? { file, analysis } : [];
  });
}
