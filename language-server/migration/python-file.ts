/** A Python file that is being migrated: its syntax, and what its names mean as far as Dagster goes. */
import type { Parse } from "../analysis/syntax/parser.ts";
import { Source } from "../analysis/syntax/source.ts";
import type {
  CallNode,
  Expression,
  FunctionNode,
  Name,
  ParsedFile,
  StatementOf,
} from "../analysis/syntax/tree.ts";
import { boundNames, targetNames, walk, type SyntaxNode } from "../analysis/syntax/walk.ts";
import { Draft } from "./draft.ts";

export class PythonFile {
  readonly path: string;
  readonly draft: Draft;
  readonly parsed: ParsedFile;
  /** Inner nodes come before the nodes around them. */
  readonly nodes: SyntaxNode[] = [];
  readonly imports: StatementOf<"from">[] = [];
  /** The names that rewrites have used, each with the name that it is to be imported as. */
  readonly wanted = new Map<string, string>();
  readonly #parents = new Map<SyntaxNode, SyntaxNode | undefined>();
  readonly #fromDagster = new Map<string, string>();
  readonly #scopes = new Map<SyntaxNode | undefined, Set<string>>();
  readonly #dagsterModules = new Set<string>();
  /** The functions that hold definitions. */
  #hosts?: Set<FunctionNode>;
  #importsAll = false;

  constructor(path: string, text: string, parse: Parse) {
    this.path = path;
    this.draft = new Draft(text);
    // The tree leaves out an assertion's message. `return` is as long, and keeps both parts.
    this.parsed = parse(new Source(path, text.replace(/^([ \t]*)assert\b/gm, "$1return")));
    walk(this.parsed.body, (node, parent) => {
      this.#parents.set(node, parent);
      this.nodes.push(node);
      this.#noteImport(node);
      return true;
    });
    this.nodes.reverse();
  }

  get usesDagster(): boolean {
    return this.#fromDagster.size > 0 || this.#dagsterModules.size > 0 || this.#importsAll;
  }

  parentOf(node: SyntaxNode): SyntaxNode | undefined {
    return this.#parents.get(node);
  }

  /** Innermost first. A function's decorators lie outside it. */
  functionsAround(node: SyntaxNode): FunctionNode[] {
    const parent = this.parentOf(node);
    if (!parent) return [];
    const isInside = parent.kind === "function" && !parent.decorators.some((d) => d === node);
    return [...(isInside ? [parent] : []), ...this.functionsAround(parent)];
  }

  /** What Dagster calls the thing that an expression names, if it is Dagster's. */
  dagsterName(node: SyntaxNode): string | undefined {
    if (node.kind === "attribute") return this.#isDagster(node.object) ? node.name.id : undefined;
    if (node.kind !== "name" || !this.isGlobal(node)) return undefined;
    const mayBeDagsters = this.#importsAll && !this.#namesIn(undefined).has(node.id);
    return this.#fromDagster.get(node.id) ?? (mayBeDagsters ? node.id : undefined);
  }

  /** The name of the Dagster callable that is called, or that decorates with no call. */
  calleeName(node: SyntaxNode): string | undefined {
    return this.dagsterName(node.kind === "call" ? node.callee : node);
  }

  isCallOf(node: SyntaxNode, ...names: string[]): node is CallNode {
    return node.kind === "call" && names.includes(this.calleeName(node) ?? "");
  }

  isDecorated(definition: FunctionNode | undefined, ...names: string[]): boolean {
    return definition?.decorators.some((d) => names.includes(this.calleeName(d) ?? "")) ?? false;
  }

  /** How to write one of Dagster's names in this file. It is imported if need be. */
  spell(name: string): string {
    const [module] = this.#dagsterModules;
    if (module && this.#fromDagster.size === 0) return `${module}.${name}`;
    const imported = [...this.#fromDagster].find(([, original]) => original === name)?.[0];
    if (imported) return imported;
    const local = this.isTaken(name) ? `dagster_${name}` : name;
    this.wanted.set(name, local);
    return local;
  }

  /** Whether the name is in use wherever a definition might be written. */
  isTaken(name: string): boolean {
    this.#hosts ??= new Set(
      this.nodes.flatMap((node) =>
        node.kind === "function" || (node.kind === "call" && this.calleeName(node))
          ? this.functionsAround(node)
          : [],
      ),
    );
    return [undefined, ...this.#hosts].some((scope) => this.#namesIn(scope).has(name));
  }

  /** Whether this is a use of a variable, and no function around it has its own of that name. */
  isGlobal(name: Name): boolean {
    const parent = this.parentOf(name);
    if (!parent || isLabel(name, parent)) return false;
    if (this.functionsAround(name).some((scope) => this.#namesIn(scope).has(name.id))) return false;
    for (let outer: SyntaxNode | undefined = parent; outer; outer = this.parentOf(outer)) {
      const clauses = outer.kind === "comprehension" ? outer.clauses : [];
      if (clauses.some(({ target }) => targetNames(target).some(({ id }) => id === name.id))) {
        return false;
      }
    }
    return true;
  }

  #isDagster(node: Expression): boolean {
    if (node.kind === "name") return this.#dagsterModules.has(node.id);
    return (
      node.kind === "attribute" && node.name.id === "experimental" && this.#isDagster(node.object)
    );
  }

  /** Leaves out what is imported from Dagster. */
  #namesIn(scope: FunctionNode | undefined): Set<string> {
    let names = this.#scopes.get(scope);
    if (names) return names;
    const parameters = scope?.parameters.map(({ name }) => name) ?? [];
    const bound = [...parameters, ...boundNames(scope?.body ?? this.parsed.body)];
    const imported = scope ? [] : this.nodes.flatMap(otherImports);
    this.#scopes.set(scope, (names = new Set([...bound, ...imported].map(({ id }) => id))));
    return names;
  }

  #noteImport(node: SyntaxNode): void {
    if (node.kind === "import") {
      for (const { name, alias } of node.names) {
        if (name.id === "dagster" || (!alias && isDagsterModule(name.id))) {
          this.#dagsterModules.add(alias?.id ?? "dagster");
        }
      }
    }
    if (node.kind !== "from") return;
    this.imports.push(node);
    if (!isFromDagster(node)) return;
    if (node.names === "*") this.#importsAll = true;
    else
      for (const { name, alias } of node.names) this.#fromDagster.set((alias ?? name).id, name.id);
  }
}

export function isFromDagster({ level, module }: StatementOf<"from">): boolean {
  return level === 0 && isDagsterModule(module);
}

export function isDagsterModule(module: string): boolean {
  return module === "dagster" || module.startsWith("dagster.");
}

function otherImports(node: SyntaxNode): Name[] {
  const isOther = node.kind === "import" || (node.kind === "from" && !isFromDagster(node));
  return isOther && node.names !== "*" ? node.names.map(({ name, alias }) => alias ?? name) : [];
}

/** A name that is no use of a variable, such as a keyword or an attribute. */
function isLabel(name: Name, parent: SyntaxNode): boolean {
  switch (parent.kind) {
    case "attribute":
    case "class":
      return parent.name === name;
    case "function":
      return parent.name === name || parent.parameters.some((each) => each.name === name);
    case "call":
      return parent.args.some((each) => each.name === name);
    default:
      return parent.kind === "import" || parent.kind === "from";
  }
}
