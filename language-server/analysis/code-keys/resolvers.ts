/** A component's `Resolver` may import what a field names. The documents then show each name that it is given. */
import { remembered } from "../../../common/collections.ts";
import type { Component } from "../dagster/model.ts";
import { dataOf } from "../dbt/data.ts";
import { encloses } from "../syntax/source.ts";
import type { Expression } from "../syntax/tree.ts";
import { isDagster, type Modules } from "./modules.ts";
import { boundValues, isParameter } from "./origins.ts";
import type { Piece } from "./pieces.ts";
import { lastNameOf, type Use } from "./uses.ts";

const dottedName = /"(\.*\w+(?:[.:]\w+)+|\.\w+)"/g;
// A relative name may start at any package that the resolver chooses.
const absoluteName = /^\w+([.:]\w+)+$/;
const cutsText = /^(r?split|r?partition|strip)$/;
// With these, Python hands a component a document that no file holds.
const resolvesOthers = /^(resolve_from_\w+|from_attributes_dict|from_yaml_path)$/;
const maxDepth = 10;

/** Those in a document's JSON. */
export function dottedNamesIn(json: string): string[] {
  return [...json.matchAll(dottedName)].map(([, name = ""]) => name.replace(":", "."));
}

export class Resolvers {
  components: Component[] = [];
  readonly #modules: Modules;

  constructor(modules: Modules) {
    this.#modules = modules;
  }

  /** Whether the expression only ever gives the module of a name that `dottedNamesIn` finds. */
  namesOnlyFromDocuments(piece: Piece, name: Expression | undefined): boolean {
    return !!name && isCutFromField(piece, name, 0) && this.#isGivenPlainNames(piece);
  }

  readonly #isGivenPlainNames = remembered((resolver: Piece): boolean => {
    const isOpen = [...this.#modules.turns.keys()].some(({ attributes }) =>
      attributes.some(({ node }) => resolvesOthers.test(node)),
    );
    const fields = isOpen ? undefined : this.#fieldsOf(resolver);
    const values = this.components.flatMap(({ document }) =>
      valuesUnder(fields ?? new Set(), dataOf(document)),
    );
    return (
      values.length > 0 && values.every((it) => typeof it === "string" && absoluteName.test(it))
    );
  });

  /** The fields that are annotated with it. Nothing if it is used in any other way. */
  #fieldsOf(resolver: Piece): Set<string> | undefined {
    const fields = new Set<string>();
    const aliases = new Set([resolver]);
    for (const alias of aliases)
      for (const [piece, use] of this.#usesOf(alias)) {
        if (alias === resolver && !this.#isResolverOfOwnField(piece, use)) return undefined;
        const field = fieldAt(piece, use);
        if (field !== undefined) fields.add(field);
        else if (piece.node.kind === "assign") aliases.add(piece);
        else return undefined;
      }
    return fields;
  }

  #usesOf(target: Piece): [Piece, Use][] {
    return [...this.#modules.turns.keys()].flatMap((piece) =>
      this.#modules
        .meaningsIn(piece)
        .filter(({ meaning }) =>
          meaning.ends.some(({ variable }) => variable.binders.includes(target)),
        )
        .map(({ use }): [Piece, Use] => [piece, use]),
    );
  }

  #isResolverOfOwnField(piece: Piece, { isRun }: Use): boolean {
    return (
      typeof isRun === "object" &&
      lastNameOf(isRun.callee) === "Resolver" &&
      isDagster(this.#modules.meaningOf(piece, isRun.callee)) &&
      !isRun.args.some(({ name, spread }) => !!spread || name?.id === "model_field_name")
    );
  }
}

function fieldAt({ node }: Piece, { root }: Use): string | undefined {
  const member = node.kind === "class" && node.body.find((each) => encloses(each, root));
  if (!member || member.kind !== "assign" || !member.annotation) return undefined;
  // Any other default may be a name, or give the field an alias.
  const hasDefault = !!member.value && member.value.kind !== "none";
  const [target] = member.targets;
  return target?.kind === "name" && !hasDefault ? target.id : undefined;
}

/** Whether it is a resolver's second parameter, or a piece of that text. */
function isCutFromField(piece: Piece, node: Expression, depth: number): boolean {
  const isCut = (inner: Expression): boolean => isCutFromField(piece, inner, depth + 1);
  if (piece.node.kind !== "function" || depth > maxDepth) return false;
  if (node.kind === "subscript") return isCut(node.object);
  if (node.kind === "call" && node.callee.kind === "attribute") {
    const { object, name } = node.callee;
    const [first] = node.args;
    const isDot = object.kind === "str" && object.value === ".";
    if (name.id === "resolve_value" || (name.id === "join" && isDot))
      return !!first && isCut(first.value);
    return cutsText.test(name.id) && isCut(object);
  }
  if (node.kind !== "name" || !piece.file.scopeOf(node)) return false;
  const field = piece.node.parameters[1]?.name;
  return piece.file.bindingsOf(node).every((binding) => {
    if (isParameter(binding)) return binding.name === field;
    const values = binding.binder?.kind === "assign" ? boundValues(binding) : [];
    return values.length > 0 && values.every(({ value }) => isCut(value));
  });
}

/** At any depth, since a field may belong to a nested model. */
function valuesUnder(fields: Set<string>, data: unknown): unknown[] {
  if (typeof data !== "object" || data === null) return [];
  return Object.entries(data).flatMap(([key, value]: [string, unknown]) =>
    fields.has(key) ? (value ?? []) : valuesUnder(fields, value),
  );
}
