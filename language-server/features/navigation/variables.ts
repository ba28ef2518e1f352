/** Follows a Python variable to every file that imports it. */
import type { Analysis } from "../../analysis/analysis.ts";
import { sourceOfImport } from "../../analysis/evaluator/imports.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import {
  occurrencesNamed,
  occurrencesOf,
  ownerOf,
  scopesOf,
  type LexicalScope,
  type Occurrence,
} from "../../analysis/syntax/scopes.ts";
import { textOf, type Place } from "../../analysis/syntax/source.ts";
import type {
  ExpressionOf,
  ImportedName,
  Name,
  ParsedFile,
  StatementOf,
} from "../../analysis/syntax/tree.ts";
import { walk } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { valueAt } from "./local-values.ts";

export interface Variable {
  file: ParsedFile;
  owner: LexicalScope;
  id: string;
  occurrences: Occurrence[];
}

export interface VariableUses {
  /** The variable itself, and those that import it under its own name. */
  variables: Variable[];
  /** Those that import it under another name. */
  aliases: Variable[];
  imported: Name[];
  attributes: ExpressionOf<"attribute">[];
  /** Imports and attributes of this name, from something that could not be read. */
  unsure: Name[];
}

interface ProjectFile {
  file: ParsedFile;
  analysis: Analysis;
}

/** An import or an attribute that takes the name from something else. */
interface Taking extends ProjectFile {
  node: StatementOf<"from"> | ExpressionOf<"attribute">;
  from: Value | undefined;
}

/** The variable that is written at this place, if one is. */
export function variableAt(workspace: Workspace, at: Place): Variable | undefined {
  const file = at.source.file.endsWith(".py") ? workspace.parsed(at.source.file) : undefined;
  const id = textOf(at);
  const written = file && occurrencesNamed(file, id).find(({ name }) => name.start === at.start);
  return written && variableOf(file, ownerOf(written.scope, id), id);
}

function variableOf(file: ParsedFile, owner: LexicalScope, id: string): Variable {
  return { file, owner, id, occurrences: occurrencesOf(file, owner, id) };
}

export function variableUses(workspace: Workspace, variable: Variable): VariableUses {
  const { owner, id } = variable;
  const uses: VariableUses = {
    variables: [variable],
    aliases: [],
    imported: [],
    attributes: [],
    unsure: [],
  };
  if (owner.node && owner.node.kind !== "class") return uses;
  const left = new Set(takingsOf(workspace, id));
  // The list grows as it is read, since a module that imports the name offers it too.
  for (const holder of uses.variables) {
    for (const taking of left) {
      if (!takesFrom(taking, holder)) continue;
      left.delete(taking);
      addTaking(workspace, uses, taking, id);
    }
  }
  for (const { node, from } of left) {
    if (from && from.kind !== "unknown" && from.kind !== "external") continue;
    uses.unsure.push(
      ...(node.kind === "from" ? namesIn(node, id) : [node]).map(({ name }) => name),
    );
  }
  return uses;
}

function takingsOf(workspace: Workspace, id: string): Taking[] {
  const takings: Taking[] = [];
  const mayTake = (text: string): boolean => text.includes(id) || /\bimport\s*\*/.test(text);
  for (const { file, analysis } of filesWhere(workspace, mayTake)) {
    walk(file.body, (node) => {
      if (node.kind === "attribute" && node.name.id === id)
        takings.push({ file, analysis, node, from: valueAt(analysis, node.object) });
      if (node.kind === "from" && (node.names === "*" || namesIn(node, id).length > 0)) {
        const scope = analysis.module(file.source.file)?.scope;
        const from = scope && analysis.evaluate(node, (run) => sourceOfImport(run, scope, node));
        takings.push({ file, analysis, node, from });
      }
      return true;
    });
  }
  return takings;
}

function takesFrom({ file, analysis, node, from }: Taking, holder: Variable): boolean {
  const { owner, id } = holder;
  const path = holder.file.source.file;
  if (owner.node?.kind === "class") {
    if (node.kind !== "attribute") return false;
    const type = from?.kind === "instance" ? from.class : from;
    return type?.kind === "class"
      ? type.lineage.some((each) => each.node === owner.node)
      : file === holder.file && /^(self|cls)$/.test(textOf(node.object));
  }
  if (owner.parent) return false;
  // A test's folder may be on the path only while pytest runs.
  if (from?.kind === "external") {
    const module = path.replace(/(\/__init__)?\.py$/, "");
    return module.endsWith(`/${from.name.replaceAll(".", "/")}`);
  }
  if (from?.kind !== "module" || from.file !== path) return false;
  if (node.kind === "attribute" || node.names !== "*") return true;
  // A star leaves some names out, and a later line may bind the name anew.
  const [ours, theirs] = [file.source.file, path].map((each) =>
    analysis.module(each)?.scope.variables.get(id),
  );
  return ours?.at === theirs?.at;
}

function addTaking(
  workspace: Workspace,
  uses: VariableUses,
  { file, node }: Taking,
  id: string,
): void {
  const add = (list: Variable[], variable: Variable | undefined): void => {
    const isKnown = list.some((each) => each.owner === variable?.owner && each.id === variable.id);
    if (variable && !isKnown) list.push(variable);
  };
  if (node.kind === "attribute") uses.attributes.push(node);
  else if (node.names === "*") add(uses.variables, variableOf(file, scopesOf(file).module, id));
  else {
    for (const { name, alias = name } of namesIn(node, id)) {
      uses.imported.push(name);
      add(alias.id === id ? uses.variables : uses.aliases, variableAt(workspace, alias));
    }
  }
}

const namesIn = ({ names }: StatementOf<"from">, id: string): ImportedName[] =>
  names === "*" ? [] : names.filter(({ name }) => name.id === id);

/** The Python files whose text passes the test, each with the location that it belongs to. */
export function filesWhere(workspace: Workspace, test: (text: string) => boolean): ProjectFile[] {
  return workspace.files().flatMap((path) => {
    if (!path.endsWith(".py") || !test(workspace.text(path) ?? "")) return [];
    const [file, analysis] = [workspace.parsed(path), workspace.analysisOf(path)];
    return file && analysis ? { file, analysis } : [];
  });
}
