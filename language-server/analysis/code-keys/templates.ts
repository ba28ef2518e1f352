/** The texts and paths that an expression may give, with marks for the pieces that are not known. */
import type { Occurrence } from "../syntax/scopes.ts";
import type { CallNode, Expression, ExpressionOf, FunctionNode } from "../syntax/tree.ts";
import { asksForCaller, callerName, nameOfCaller } from "./frames.ts";
import { attributesOf, constructionsIn, constructorOf } from "./fields.ts";
import type { Modules } from "./modules.ts";
import { boundValues, isParameter, mayBeSeen, returnedBy } from "./origins.ts";
import type { Piece } from "./pieces.ts";
import { chainOf, lastNameOf } from "./uses.ts";

/** Any text. */
export const anyText = "\uE000";
/** The location's root. */
export const rootMark = "\uE001";
/** What stands for a parameter of a top-level function, until a call fills it in. */
const hole = /\uE002(\w*)\uE003/g;
const holeFor = (parameter: string): string => `\uE002${parameter}\uE003`;

export const hasHoles = (template: string): boolean => template.includes("\uE002");
export const withoutHoles = (template: string): string => template.replace(hole, anyText);

// More alternatives than this are as good as any text.
const maxAlternatives = 256;
const maxDepth = 60;
const unknown = [anyText];

const bounded = (templates: string[]): string[] => {
  const distinct = [...new Set(templates)];
  return distinct.length > maxAlternatives || distinct.length === 0 ? unknown : distinct;
};

function product(lists: string[][], separator = ""): string[] {
  return lists.reduce((heads, tails) => {
    const few = heads.length * tails.length > maxAlternatives ? unknown : tails;
    const joined = (head: string, tail: string): string =>
      separator && tail.startsWith(rootMark) ? tail : head + separator + tail;
    return bounded(heads.flatMap((head) => few.map((tail) => joined(head, tail))));
  });
}

export function filled(template: string, valuesOf: (parameter: string) => string[]): string[] {
  const pieces = template
    .split(hole)
    .map((piece, index) => (index % 2 ? valuesOf(piece) : [piece]));
  // An absolute path takes the place of all that it is joined to.
  return product(pieces).map((each) => each.slice(Math.max(each.lastIndexOf(rootMark), 0)));
}

const parentOf = (template: string): string => `${template}/..`;
const keepsValue =
  /^(str|fspath|resolve|absolute|abspath|realpath|normpath|expanduser|as_posix|as_file|strip|dedent|sorted|list|tuple|set|reversed|enumerate|items|values|keys|copy)$/;

export class Templates {
  readonly #modules: Modules;
  readonly #relative: (path: string) => string;
  readonly #known = new Map<Expression, string[]>();
  readonly #followsCalls: boolean;
  #constructions: Map<Piece, [Piece, CallNode][]> | undefined;
  #depth = 0;

  /** With `followsCalls`, a field also has each value that its class's calls and methods give it. */
  constructor(modules: Modules, relative: (path: string) => string, followsCalls = false) {
    this.#followsCalls = followsCalls;
    this.#modules = modules;
    this.#relative = relative;
  }

  /** A list or a table gives all that it holds. */
  of(piece: Piece, node: Expression | undefined): string[] {
    if (node?.kind === "str") return [node.value];
    if (!node || this.#depth > maxDepth) return unknown;
    const known = this.#known.get(node);
    if (known) return known;
    this.#known.set(node, unknown);
    this.#depth++;
    const templates = bounded(this.#evaluate(piece, node));
    this.#depth--;
    this.#known.set(node, templates);
    return templates;
  }

  /** What a call gives for one parameter of `fn`, which `owner` defines. */
  argument(piece: Piece, call: CallNode, owner: Piece, fn: FunctionNode, name: string): string[] {
    if (name === callerName) return nameOfCaller(piece, call, fn) ?? unknown;
    const { args } = call;
    const index = fn.parameters.findIndex((each) => each.name.id === name);
    const parameter = fn.parameters[index];
    if (!parameter || parameter.form.startsWith("*") || args.some(({ spread }) => spread))
      return unknown;
    const positional =
      parameter.form === "plain" ? args.filter((each) => !each.name)[index] : undefined;
    const given = args.find((each) => each.name?.id === name) ?? positional;
    return given ? this.of(piece, given.value) : this.of(owner, parameter.default);
  }

  #evaluate(piece: Piece, node: Expression): string[] {
    const all = (nodes: (Expression | undefined)[]): string[] =>
      nodes.flatMap((each) => (each ? this.of(piece, each) : []));
    if (asksForCaller(piece, node)) return [holeFor(callerName)];
    switch (node.kind) {
      case "int":
        return [String(node.value)];
      case "fstring":
        return product([
          [""],
          ...node.parts.map((part) =>
            typeof part === "string" ? [part] : part.format ? unknown : this.of(piece, part.value),
          ),
        ]);
      case "binary": {
        const left = this.of(piece, node.left);
        if (node.operator === "%")
          return left.map((each) => each.replace(/%(\(\w+\))?[\d.]*\w/g, anyText));
        if (node.operator !== "/" && node.operator !== "+") return unknown;
        const right = this.of(piece, node.right);
        if (node.operator === "+" && [node.left, node.right].some(({ kind }) => kind === "list"))
          return [...left, ...right];
        return product([left, right], node.operator === "/" ? "/" : "");
      }
      case "conditional":
        return all([node.then, node.otherwise]);
      case "logical":
        return all([node.left, node.right]);
      case "list":
      case "tuple":
      case "set":
        return all(node.items);
      case "dict":
        return all(node.entries.flatMap(({ key, value }) => [key, value]));
      case "comprehension":
        return all([node.key, node.element]);
      case "subscript": {
        const { object, index } = node;
        if (object.kind === "attribute" && object.name.id === "parents" && index.kind === "int")
          return this.of(piece, object.object).map(
            (each) => each + "/..".repeat(Math.min(index.value, maxDepth) + 1),
          );
        // A parameter's item is not the parameter, and a text's slice is not the text.
        return index.kind === "slice" ? unknown : this.of(piece, object).map(withoutHoles);
      }
      case "name":
      case "attribute":
        return this.#named(piece, node);
      case "call":
        return this.#called(piece, node);
      default:
        return unknown;
    }
  }

  #named(piece: Piece, node: ExpressionOf<"name" | "attribute">): string[] {
    if (node.kind === "attribute" && node.name.id === "parent")
      return this.of(piece, node.object).map(parentOf);
    const chain = chainOf(node);
    if (!chain) return unknown;
    const { root, path } = chain;
    if (root.id === "__file__" && path.length === 0) return [this.#anchored(root.source.file)];
    const scope = piece.file.scopeOf(root);
    const bindings = scope
      ? piece.file.bindingsOf(root).filter((each) => mayBeSeen(each, root, scope.node))
      : [];
    const own = path.length === 0 ? bindings.flatMap((each) => this.#bound(piece, each)) : [];
    if (/^(self|cls)$/.test(root.id) && path.length === 1) return this.#field(piece, path[0] ?? "");
    const fields =
      path.length === 1
        ? bindings
            .flatMap((each) => this.#typesOf(piece, each))
            .flatMap((type) => this.#field(type, path[0] ?? ""))
        : [];
    const shared = this.#modules.resolve(piece, chain).ends.flatMap(({ variable, rest }) => {
      const { file } = variable.module;
      if (variable.name === "__file__" && file) return [this.#anchored(file.parsed.source.file)];
      if (rest.length > 0)
        return variable.binders.flatMap((each) => this.#field(each, rest.join(".")));
      return (file?.globalBindings(variable.name) ?? []).flatMap((each) => {
        const holder = file?.pieceAt(each.name);
        return holder ? this.#bound(holder, each).map(withoutHoles) : unknown;
      });
    });
    return [...own, ...fields, ...shared];
  }

  /** The class that a parameter is annotated with, as a config or a resource is. */
  #typesOf(piece: Piece, { name, binder }: Occurrence): Piece[] {
    const parameters = binder?.kind === "function" ? binder.parameters : [];
    const annotation = parameters.find((each) => each.name === name)?.annotation;
    const ends = annotation && this.#modules.meaningOf(piece, annotation)?.ends;
    return ends?.flatMap(({ variable }) => variable.binders) ?? [];
  }

  #bound(piece: Piece, binding: Occurrence): string[] {
    if (isParameter(binding) && binding.binder === piece.node) return [holeFor(binding.name.id)];
    const values = boundValues(binding).flatMap(({ value, isItem }) =>
      this.of(piece, value).map((each) => (isItem ? withoutHoles(each) : each)),
    );
    if (binding.binder?.kind === "import" || binding.binder?.kind === "from") return [];
    const init = constructorOf(piece);
    if (init && binding.binder === init) {
      const position = init.parameters.findIndex(({ name }) => name === binding.name);
      if (position > 0) values.push(...this.#given(piece, binding.name.id, position - 1));
    }
    const isWhole =
      values.length > 0 && !isParameter(binding) && binding.binder?.kind !== "augment";
    return isWhole ? values : [...values, anyText];
  }

  /** An annotated field may be given another value when the class is called. */
  #field(piece: Piece, name: string): string[] {
    if (piece.node.kind !== "class") return unknown;
    const isStored = piece.stores.some(({ node }) => lastNameOf(node) === name);
    const values = piece.node.body.flatMap((member) =>
      member.kind === "assign" && member.targets.some((target) => lastNameOf(target) === name)
        ? [...this.of(piece, member.value), ...(member.annotation ? unknown : [])]
        : [],
    );
    const given = this.#given(piece, name);
    const set = this.#followsCalls ? (attributesOf(piece.node).get(name) ?? []) : [];
    const computed = set.flatMap((value) => this.of(piece, value));
    return [...values, ...given, ...computed, ...(isStored || values.length === 0 ? unknown : [])];
  }

  /** What the calls of a class give by this keyword, or at this position. */
  #given(type: Piece, name: string, position = -1): string[] {
    if (!this.#followsCalls) return [];
    this.#constructions ??= constructionsIn(this.#modules);
    return (this.#constructions.get(type) ?? []).flatMap(([caller, { args }]) =>
      args
        .filter((each, index) => (each.name ? each.name.id === name : index === position))
        .flatMap(({ value }) => this.of(caller, value).map(withoutHoles)),
    );
  }

  #anchored(file: string): string {
    return `${rootMark}/${this.#relative(file)}`;
  }

  #called(piece: Piece, node: CallNode): string[] {
    const { callee } = node;
    const meaning = this.#modules.meaningOf(piece, callee);
    const binders =
      meaning?.ends.flatMap(({ variable, rest }) => (rest.length > 0 ? [] : variable.binders)) ??
      [];
    if (binders.length > 0)
      return binders.flatMap((owner) => {
        const fn = owner.node;
        if (fn.kind !== "function") return unknown;
        return returnedBy(fn)
          .flatMap((value) => this.of(owner, value))
          .flatMap((each) => filled(each, (name) => this.argument(piece, node, owner, fn, name)));
      });
    const args = node.args.map(({ value, spread }) => (spread ? unknown : this.of(piece, value)));
    const isMethod = callee.kind === "attribute" && !meaning?.externals.length;
    const [first = unknown, ...rest] = isMethod ? [this.of(piece, callee.object), ...args] : args;
    const [second = unknown] = rest;
    const name = lastNameOf(callee);
    if (keepsValue.test(name)) return first;
    if (/^((Pure)?(Posix)?Path|UPath|joinpath)$/.test(name) || (name === "join" && !isMethod))
      return node.args.length + Number(isMethod) === 0
        ? [rootMark]
        : product([first, ...rest], "/");
    switch (name) {
      case "cwd":
      case "getcwd":
        return [rootMark];
      case "dirname":
        return first.map(parentOf);
      case "with_name":
      case "file_relative_path":
        return product([first.map(parentOf), second], "/");
      case "with_suffix":
        return product([first.map((each) => withoutHoles(each).replace(/\.\w+$/, "")), second]);
      case "format":
        return first.map((each) => each.replace(/\{[^{}]*\}/g, anyText));
      case "glob":
      case "iglob":
        return isMethod ? product([first, second], "/") : first;
      case "rglob":
        return product([first, ["**"], second], "/");
      case "iterdir":
      case "scandir":
        return first.map((each) => `${each}/*`);
      case "walk":
        return first.map((each) => `${each}/**`);
      case "getenv":
      case "get":
        return [anyText, ...(isMethod ? [...first.map(withoutHoles), ...(rest[1] ?? [])] : second)];
      case "Field":
      case "field":
        return this.of(
          piece,
          node.args.find((each) => (each.name?.id ?? "default") === "default")?.value,
        );
      case "files":
        return this.#packageFolder(piece, node.args[0]?.value);
      default:
        // A method of the project's own gives what a property would.
        return isMethod && this.#followsCalls && chainOf(callee)?.path.length === 1
          ? this.of(piece, callee)
          : unknown;
    }
  }

  /** For `importlib.resources.files`. */
  #packageFolder(piece: Piece, named: Expression | undefined): string[] {
    const own = this.#modules.holding(piece);
    const meaning =
      named?.kind === "str"
        ? this.#modules.dotted(own, named.value)
        : named && this.#modules.meaningOf(piece, named);
    const isOwn = !named || /^__(package|name)__$/.test(lastNameOf(named));
    return (isOwn ? [own] : (meaning?.modules ?? [])).map(({ value: { folders, file = "" } }) =>
      folders[0] === undefined ? parentOf(this.#anchored(file)) : this.#anchored(folders[0]),
    );
  }
}
