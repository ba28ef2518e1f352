/** Cuts a Python file into the pieces that a key takes or leaves, and lists what each one uses. */
import { addTo, cachedBy, groupBy } from "../../../common/collections.ts";
import type { CodePartKind } from "../../../common/model/code-key.ts";
import { ownerOf, scopesOf, type LexicalScope, type Occurrence } from "../syntax/scopes.ts";
import { encloses, type Place } from "../syntax/source.ts";
import type { Expression, Name, ParsedFile, Statement, StatementOf } from "../syntax/tree.ts";
import type { SyntaxNode } from "../syntax/walk.ts";
import { normalExpression, normalStatement } from "./normal-form.ts";
import { contentsOf, isMainBlock, lastNameOf, type Contents } from "./uses.ts";

/** What one name of an import statement stands for. */
export interface Import {
  level: number;
  module: string;
  /** Absent if it is the module itself. */
  member?: string;
}

interface Binding extends Import {
  /** The name that it binds, or `*`. */
  bound: string;
}

/** A top-level statement, one name of an import, or an expression that stands by itself. */
export interface Piece extends Contents {
  file: PythonFile;
  node: SyntaxNode;
  name: string;
  kind: CodePartKind;
  binds: string[];
  /** Of its form, once a key has needed it. */
  hash: string | undefined;
  /** Its text in normal form. Labels and its docstring are left out unless they are asked for. */
  form(withLabels?: boolean): string;
}

export const pythonFile = cachedBy((parsed: ParsedFile) => new PythonFile(parsed));

/** All that follows from one file's syntax alone. */
export class PythonFile {
  readonly parsed: ParsedFile;
  readonly pieces: Piece[] = [];
  /** By the module's variable, in order. */
  readonly binders = new Map<string, Piece[]>();
  /** Those of `from … import *`. */
  readonly stars: { piece: Piece; node: StatementOf<"from"> }[] = [];
  readonly #imports = new Map<SyntaxNode, Map<string, Binding[]>>();
  readonly #owners = new Map<Name, LexicalScope>();
  readonly #bindings = new Map<LexicalScope, Map<string, Occurrence[]>>();
  readonly #top: LexicalScope;

  constructor(parsed: ParsedFile) {
    this.parsed = parsed;
    const { module, occurrences } = scopesOf(parsed);
    this.#top = module;
    for (const [id, all] of occurrences)
      for (const occurrence of all) {
        const owner = ownerOf(occurrence.scope, id);
        if (owner !== module) this.#owners.set(occurrence.name, owner);
        if (!occurrence.binder || id === "<lambda>") continue;
        const bindings = this.#bindings.get(owner) ?? new Map<string, Occurrence[]>();
        addTo(bindings, id, occurrence);
        this.#bindings.set(owner, bindings);
      }
    for (const statement of parsed.body) this.pieces.push(...this.#piecesOf(statement));
    for (const [id, bindings] of this.#bindings.get(module) ?? [])
      for (const { name, scope } of bindings) {
        const piece = this.pieceAt(name, id);
        // A function that declares it `global` binds it only when it is called.
        if (!piece || scope !== module || piece.binds.includes(id)) continue;
        // An import does not run it, and a script is taken whole.
        if (piece.node.kind === "if" && isMainBlock(piece.node)) continue;
        piece.binds.push(id);
        addTo(this.binders, id, piece);
      }
    for (const piece of this.pieces) {
      piece.name ||= piece.binds.slice(0, 3).join(", ") || labelOf(piece);
      for (const { node } of piece.imports)
        if (node.kind === "from" && node.names === "*") this.stars.push({ piece, node });
    }
  }

  /** What a statement imports under one name. */
  importsAs(node: StatementOf<"import" | "from">, name: string): Import[] {
    let byName = this.#imports.get(node);
    if (!byName) this.#imports.set(node, (byName = groupBy(importsOf(node), ({ bound }) => bound)));
    return byName.get(name) ?? [];
  }

  /** Nothing for a variable of the module. */
  scopeOf(name: Name): LexicalScope | undefined {
    return this.#owners.get(name);
  }

  /** Where the variable that this name means is bound. */
  bindingsOf(name: Name): Occurrence[] {
    return this.#bindings.get(this.scopeOf(name) ?? this.#top)?.get(name.id) ?? [];
  }

  globalBindings(id: string): Occurrence[] {
    return this.#bindings.get(this.#top)?.get(id) ?? [];
  }

  /** The pieces of one import statement share its place, and `name` tells them apart. */
  pieceAt(at: Place, name?: string): Piece | undefined {
    let low = 0;
    let high = this.pieces.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.pieces[middle]?.node.end ?? 0) <= at.start) low = middle + 1;
      else high = middle;
    }
    const first = this.pieces[low];
    if (!first || !encloses(first.node, at)) return undefined;
    while (this.pieces[low]?.node === first.node && this.pieces[low]?.name !== name) low++;
    return this.pieces[low]?.node === first.node ? this.pieces[low] : first;
  }

  /** Nothing if it needs a variable of the function around it. */
  readonly expressionPiece = cachedBy(
    (node: Expression, name: string, kind: CodePartKind): Piece | undefined => {
      const contents = contentsOf(this, node);
      const isOwn = ({ node: owner }: LexicalScope): boolean => !!owner && encloses(node, owner);
      if (!contents.scopes.every(isOwn)) return undefined;
      const form = (): string => normalExpression(node, contents.interpolated);
      for (const use of contents.uses) use.isInLabel = false;
      return newPiece(contents, this, node, name, kind, form);
    },
  );

  #piecesOf(node: Statement): Piece[] {
    const contents = contentsOf(this, node);
    if (node.kind === "import" || node.kind === "from")
      return importsOf(node).map(({ bound, level, module, member = "" }) => {
        const form = (): string => `${".".repeat(level)}${module} ${member}`;
        return newPiece(contents, this, node, bound, "import", form);
      });
    const name = node.kind === "function" || node.kind === "class" ? node.name.id : "";
    const { interpolated, labels, docstring } = contents;
    const form = (withLabels?: boolean): string => {
      const starts = docstring ? [docstring.start, ...labels] : labels;
      const leftOut = withLabels || starts.length === 0 ? undefined : new Set(starts);
      return normalStatement(node, interpolated, leftOut);
    };
    return [newPiece(contents, this, node, name, kindOf(node), form)];
  }
}

/** A spread would give each piece a slower shape, and there are tens of thousands. */
function newPiece(
  contents: Contents,
  file: PythonFile,
  node: SyntaxNode,
  name: string,
  kind: CodePartKind,
  form: Piece["form"],
): Piece {
  return {
    uses: contents.uses,
    calls: contents.calls,
    stores: contents.stores,
    texts: contents.texts,
    imports: contents.imports,
    attributes: contents.attributes,
    scopes: contents.scopes,
    interpolated: contents.interpolated,
    labels: contents.labels,
    docstring: contents.docstring,
    hasClosureState: contents.hasClosureState,
    callsArgument: contents.callsArgument,
    file,
    node,
    name,
    kind,
    binds: [],
    hash: undefined,
    form,
  };
}

function importsOf(node: StatementOf<"import" | "from">): Binding[] {
  if (node.kind === "import")
    return node.names.map(({ name, alias }) => {
      const module = alias ? name.id : name.id.replace(/\..*/, "");
      return { bound: alias?.id ?? module, level: 0, module };
    });
  const { level, module, names } = node;
  if (names === "*") return [{ bound: "*", level, module }];
  return names.map(({ name, alias }) => ({
    bound: (alias ?? name).id,
    level,
    module,
    member: name.id,
  }));
}

/** A statement's own text may hold a secret, so it goes by the first name in it. */
function labelOf({ uses: [first] }: Piece): string {
  return first ? [first.root.id, ...first.path].join(".") : "a statement";
}

const kindsByName: [RegExp, CodePartKind][] = [
  [/IOManager|^(io|input)_manager$/, "io-manager"],
  [/Resource|^resource$/, "resource"],
  [/PartitionsDefinition$/, "partitions"],
  [/^(Permissive)?Config$/, "config"],
];

function kindOf(node: Statement): CodePartKind {
  const named = (expressions: Expression[], otherwise: CodePartKind): CodePartKind => {
    const names = expressions.map(lastNameOf);
    return (
      kindsByName.find(([pattern]) => names.some((name) => pattern.test(name)))?.[1] ?? otherwise
    );
  };
  if (node.kind === "function") return named(node.decorators, "helper");
  if (node.kind === "class")
    return named(
      node.bases.map(({ value }) => value),
      "class",
    );
  if (node.kind !== "assign") return "statement";
  return named(node.value?.kind === "call" ? [node.value] : [], "constant");
}
