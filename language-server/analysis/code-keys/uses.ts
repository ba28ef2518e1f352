/** Goes through a piece of Python once, and notes each name, call, assignment and text in it. */
import type { LexicalScope, Occurrence } from "../syntax/scopes.ts";
import { textOf } from "../syntax/source.ts";
import type { CallNode, Expression, FunctionNode, Name, StatementOf } from "../syntax/tree.ts";
import { childrenOf, type SyntaxNode } from "../syntax/walk.ts";
import { docstringOf, hasLabels, hasOnlyDagstersDecorators, isLabel } from "./labels.ts";
import type { Interpolated } from "./normal-form.ts";

export interface Timing {
  /**
   * What makes the code run. `call` is a call of its piece, and `wrapped` a call of a function that
   * its piece has decorated. `step` is never a part of an import.
   */
  when: "import" | "call" | "wrapped" | "step";
  /** Set in a method that runs only if it is named. */
  method?: string;
}

/** `root.path[0].path[1]` */
export interface Chain {
  root: Name;
  path: string[];
}

export interface Use extends Chain {
  timing: Timing;
  /** The call whose callee it is. */
  call?: CallNode;
  /** Whether it may be called here, or else the call that it is an argument of. */
  isRun: boolean | CallNode;
  /** Set for a word in a text, which means a variable only if there is one. */
  isGuess?: boolean;
  /** It is in a label, such as an asset's description. */
  isInLabel?: boolean;
}

export interface Site<Node> {
  node: Node;
  timing: Timing;
}

export interface CallSite extends Site<CallNode> {
  /** A call whose result is dropped is made for its `effect`. */
  purpose: "result" | "effect" | "decoration";
}

export interface Contents {
  /** Those of the module's variables, and of imports inside functions. */
  uses: Use[];
  calls: CallSite[];
  /** What is assigned to or deleted, other than variables of its own. */
  stores: Site<Expression>[];
  /** The largest expressions that spell out a file's name, or are bare strings. */
  texts: Expression[];
  imports: Site<StatementOf<"import" | "from">>[];
  attributes: Site<string>[];
  /** Those that own its local variables. */
  scopes: LexicalScope[];
  interpolated: Interpolated;
  /** Where each label starts, and the last bracket of each decorator that has nothing else. */
  labels: number[];
  /** That of a top-level function, if only code that is handed the function can read it. */
  docstring: Expression | undefined;
  /** A function inside it may change a variable of a function around that. */
  hasClosureState: boolean;
  /** It calls one of its parameters at once, as a decorator may. */
  callsArgument: boolean;
}

interface Scopes {
  scopeOf(name: Name): LexicalScope | undefined;
  bindingsOf(name: Name): Occurrence[];
}

interface Context {
  timing: Timing;
  isRun: Use["isRun"];
  /** Inside an expression that is already among `texts`. */
  isInText?: boolean;
  isAnnotation?: boolean;
}

export function chainOf(node: Expression): Chain | undefined {
  const path: string[] = [];
  let root = node;
  for (; root.kind === "attribute"; root = root.object) path.unshift(root.name.id);
  return root.kind === "name" ? { root, path } : undefined;
}

/** `asset` in `asset`, `dg.asset` and `dg.asset(...)`. */
export function lastNameOf(node: Expression): string {
  if (node.kind === "call") return lastNameOf(node.callee);
  return node.kind === "attribute" ? node.name.id : node.kind === "name" ? node.id : "";
}

/** Methods that change their object, whether or not their result is used. */
export const mutators =
  /^(pop\w*|setdefault|add\w*|register\w*|set_\w+|update|append|insert|extend|remove|clear|sort|reverse|execute\w*|readline|send)$/;
const stepDecorator =
  /^(asset|multi_asset|\w+_assets|\w*asset_check|\w*observable_source_asset|op|solid|\w*sensor|schedule|resource|io_manager)$/;
const loadingDecorator = /^(definitions|repository|component|component_instance)$/;
const pathBuilder =
  /^(Path|PurePath|str|join|joinpath|format|with_name|with_suffix|resolve|file_relative_path)$/;
// A query may also take its whole path from a variable.
const fileName = /(\.[A-Za-z]\w{0,9}|\/\*+)\\?["']|(\b(from|join|to)\s+|\(\s*)\\?['"]\{/i;
// DuckDB reads a variable that a query names as a table, and pandas one that follows an `@`.
const namedInQuery = /(?:\b(?:from|join)\s+|(?<!\w)@)([A-Za-z_]\w*)/gi;
const readsDocstrings = /__doc__|getdoc|\.description/;

const noneInterpolated: Interpolated = new Map();

export function contentsOf(scopes: Scopes, top: SyntaxNode): Contents {
  const found: Contents = {
    uses: [],
    calls: [],
    stores: [],
    texts: [],
    imports: [],
    attributes: [],
    scopes: [],
    interpolated: noneInterpolated,
    labels: [],
    docstring: undefined,
    hasClosureState: false,
    callsArgument: false,
  };
  let current: FunctionNode | undefined;
  const ownerOf = (node: Expression): SyntaxNode | undefined => {
    if (node.kind === "attribute" || node.kind === "subscript") return ownerOf(node.object);
    return node.kind === "name" ? scopes.scopeOf(node)?.node : undefined;
  };
  const noteChange = (target: Expression, { when }: Timing): void => {
    const owner = ownerOf(target);
    found.hasClosureState ||= when !== "step" && owner?.kind === "function" && owner !== current;
  };
  let interpolated: Map<number, Expression> | undefined;
  const noteInterpolated = (node: Expression): void => {
    found.interpolated = (interpolated ??= new Map()).set(node.start, node);
  };
  const visitAll = (nodes: (SyntaxNode | undefined)[], context: Context): void => {
    for (const node of nodes) if (node) visit(node, context);
  };

  function use({ root, path }: Chain, { timing, isRun }: Context, call?: CallNode): void {
    for (const node of path) found.attributes.push({ node, timing });
    const scope = scopes.scopeOf(root);
    if (scope && !found.scopes.includes(scope)) found.scopes.push(scope);
    // A class's body reads the module's variable until it has bound its own.
    const isShared =
      !scope || scope.node?.kind === "class" || scopes.bindingsOf(root).some(isImport);
    if (isShared) found.uses.push({ root, path, timing, isRun, call });
  }

  function guess(at: Expression, dotted: string, timing: Timing): void {
    const [id = "", ...path] = dotted.split(".");
    const root: Name = { kind: "name", source: at.source, start: at.start, end: at.end, id };
    found.uses.push({ root, path, timing, isRun: false, isGuess: true });
  }

  function visitCall(node: CallNode, context: Context, purpose: CallSite["purpose"]): void {
    const { timing, isInText } = context;
    found.calls.push({ node, timing, purpose });
    const chain = chainOf(node.callee);
    if (
      node.callee.kind === "attribute" &&
      (purpose === "effect" || mutators.test(node.callee.name.id))
    )
      noteChange(node.callee, timing);
    found.callsArgument ||=
      node.callee.kind === "name" &&
      !!current?.parameters.some(({ name }) => name.id === chain?.root.id);
    if (chain) use(chain, { timing, isRun: true }, node);
    else visit(node.callee, { timing, isRun: true, isInText });
    const isLabelled = hasLabels(node, (name) => scopes.bindingsOf(name));
    if (isLabelled && purpose === "decoration" && node.args.every(isLabel))
      found.labels.push(node.end - 1);
    const inner = { ...context, isRun: node };
    for (const argument of node.args) {
      const uses = found.uses.length;
      const texts = found.texts.length;
      visit(argument.value, inner);
      if (!isLabelled || !argument.name || !isLabel(argument)) continue;
      found.labels.push(argument.name.start);
      for (const each of found.uses.slice(uses)) each.isInLabel = true;
      found.texts.length = texts;
    }
  }

  function store(target: Expression, context: Context): void {
    noteChange(target, context.timing);
    if (target.kind === "list" || target.kind === "tuple")
      for (const item of target.items) store(item, context);
    else if (target.kind === "starred") store(target.value, context);
    else if (target.kind !== "name") {
      found.stores.push({ node: target, timing: context.timing });
      visit(target, context);
    } else if (!scopes.scopeOf(target)) found.stores.push({ node: target, timing: context.timing });
  }

  function decorate(node: FunctionNode | StatementOf<"class">, timing: Timing): void {
    for (const callee of node.decorators) {
      const { source, start, end } = callee;
      const applied: CallNode = { kind: "call", source, start, end, callee, args: [] };
      found.calls.push({ node: applied, timing, purpose: "decoration" });
      if (callee.kind === "call") visitCall(callee, { timing, isRun: true }, "decoration");
      else visit(callee, { timing, isRun: true });
    }
  }

  function visitFunction(node: FunctionNode, { timing, isRun }: Context, owner?: SyntaxNode): void {
    decorate(node, timing);
    const annotations = [node.returns, ...node.parameters.map(({ annotation }) => annotation)];
    visitAll(annotations, { timing, isRun: false, isAnnotation: true });
    const body = timingInside(node, timing, !!owner, isRun !== false);
    // A default counts for its order at the import, and may be called by the body.
    for (const each of node.parameters) {
      visitAll([each.default], { timing, isRun: false });
      const chain = each.default && chainOf(each.default);
      if (chain) use(chain, { timing: body, isRun: true });
    }
    const outer = current;
    current = node;
    visitAll(noteDocstring(node) ? node.body.slice(1) : node.body, { timing: body, isRun: true });
    current = outer;
  }

  /** Says whether it is left out of the piece's form. */
  function noteDocstring(node: FunctionNode): boolean {
    const docstring = docstringOf(node);
    if (!docstring) return false;
    const isDescription =
      hasOnlyDagstersDecorators(node, (name) => scopes.bindingsOf(name)) &&
      (node === top || !readsDocstrings.test(textOf(top)));
    if (isDescription) found.labels.push(docstring.start);
    if (node === top && (isDescription || node.decorators.length === 0))
      found.docstring = docstring;
    return isDescription || found.docstring === docstring;
  }

  function visit(node: SyntaxNode, outer: Context): void {
    let context = outer;
    if (!outer.isInText && isTextual(node) && fileName.test(textOf(node))) {
      found.texts.push(node as Expression);
      context = { ...outer, isInText: true };
    } else if (outer.isInText && !isTextual(node)) context = { ...outer, isInText: false };
    const { timing } = context;
    switch (node.kind) {
      case "name":
      case "attribute": {
        const chain = chainOf(node);
        if (chain) return use(chain, context);
        if (node.kind === "name") return;
        found.attributes.push({ node: node.name.id, timing });
        return visit(node.object, { ...context, isInText: outer.isInText });
      }
      case "call":
        return visitCall(node, context, "result");
      case "expression":
        if (node.value.kind === "call" && !node.message && !isTextual(node.value))
          return visitCall(node.value, context, "effect");
        break;
      case "str":
        if (context.isAnnotation)
          for (const [dotted] of node.value.matchAll(/[A-Za-z_][\w.]*/g))
            guess(node, dotted, timing);
        else if (/[\s@]/.test(node.value))
          for (const [, id = ""] of node.value.matchAll(namedInQuery)) guess(node, id, timing);
        return;
      case "fstring":
        noteInterpolated(node);
        for (const part of node.parts)
          if (typeof part === "string")
            for (const [, id = ""] of part.matchAll(namedInQuery)) guess(node, id, timing);
        break;
      case "unreadable":
        if (!/^[rR]?[tT][rR]?["']/.test(textOf(node))) break;
        noteInterpolated(node);
        for (const [dotted] of textOf(node).matchAll(/[A-Za-z_][\w.]*/g))
          guess(node, dotted, timing);
        return;
      case "function":
        return visitFunction(node, context);
      case "class":
        decorate(node, timing);
        visitAll(
          node.bases.map(({ value }) => value),
          { timing, isRun: true },
        );
        for (const member of node.body)
          if (member.kind === "function") visitFunction(member, { timing, isRun: false }, node);
          else visit(member, context);
        return;
      case "assign":
        visitAll([node.value], context);
        visitAll([node.annotation], { timing, isRun: false, isAnnotation: true });
        for (const target of node.targets) store(target, context);
        return;
      case "augment":
        // It changes a list in place, and so all that share the list.
        found.stores.push({ node: { ...node, kind: "starred", value: node.target }, timing });
        store(node.target, context);
        return visitAll(
          [node.target.kind === "name" ? node.target : undefined, node.value],
          context,
        );
      case "delete":
        for (const target of node.targets) store(target, context);
        return;
      case "import":
      case "from":
        found.imports.push({ node, timing });
        return;
      case "global":
      case "nonlocal":
        return;
      case "if":
        if (!isMainBlock(node)) break;
        visit(node.test, context);
        return visitAll(node.body, { timing: { when: "step" }, isRun: true });
      case "for":
      case "with":
      case "comprehension":
        return visitAll(childrenOf(node), { ...context, isRun: true });
      default:
    }
    visitAll(childrenOf(node), context);
  }

  visit(top, { timing: { when: "import" }, isRun: false });
  return found;
}

const isImport = ({ binder }: Occurrence): boolean =>
  binder?.kind === "import" || binder?.kind === "from";

function isTextual(node: SyntaxNode): boolean {
  if (node.kind === "binary") return "/+%".includes(node.operator);
  if (node.kind === "call") return pathBuilder.test(lastNameOf(node.callee));
  return node.kind === "str" || node.kind === "fstring";
}

export function isMainBlock({ test, otherwise }: StatementOf<"if">): boolean {
  return otherwise.length === 0 && /^__name__\s*==\s*["']__main__["']$/.test(textOf(test));
}

function timingInside(
  node: FunctionNode,
  outer: Timing,
  isMethod: boolean,
  mayRun: boolean,
): Timing {
  const [decorators, name] = [node.decorators.map(lastNameOf), node.name.id];
  if (outer.when === "step" || decorators.some((each) => stepDecorator.test(each)))
    return { when: "step" };
  if (outer.when !== "import") {
    const passesOn =
      decorators.includes("wraps") || node.parameters.some(({ form }) => form === "**");
    return passesOn && !isMethod ? { ...outer, when: "wrapped" } : outer;
  }
  const isLoading = isMethod
    ? name.startsWith("build_defs")
    : decorators.some((each) => loadingDecorator.test(each));
  // Such as the lambda that is given to `map`, or a function that a loop defines and calls.
  if (isLoading || mayRun) return outer;
  const runsUnnamed =
    /^__|^model_post_init$/.test(name) || decorators.some((each) => each.includes("validator"));
  return { when: "call", method: isMethod && !runsUnnamed ? name : undefined };
}
