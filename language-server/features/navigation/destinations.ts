/** Follows a literal through variables, containers and the project's functions to what uses it. */
import type { Value } from "../../analysis/evaluator/values.ts";
import type { Place } from "../../analysis/syntax/source.ts";
import type { CallNode, Expression, FunctionNode, Name } from "../../analysis/syntax/tree.ts";
import { calledName, pathTo, targetNames, type SyntaxNode } from "../../analysis/syntax/walk.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { valueAt } from "./local-values.ts";
import { variableAt, variableUses } from "./variables.ts";

export interface Destination {
  /** The call, lookup, comparison or statement that uses it. */
  user: SyntaxNode;
  /** The part of `user` that holds it. */
  operand: SyntaxNode;
  callee?: Value;
}

/** The value lives on in the enclosing expression, or in these variables, or it has arrived. */
type Step = "outward" | Name[] | Destination;

const containers = /^builtins\.(list|tuple|set|frozenset|dict|sorted|reversed|enumerate|zip|str)$/;

/** `wrappers` matches the library's calls that only hold their arguments. */
export function destinationsOf(workspace: Workspace, at: Place, wrappers?: RegExp): Destination[] {
  const destinations = new Map<SyntaxNode, Destination>();
  const holders = new Set([at]);
  for (const holder of holders) {
    const step = nextStep(workspace, holder, wrappers);
    if (!Array.isArray(step)) destinations.set(step.operand, step);
    else for (const read of step.flatMap((name) => readsOf(workspace, name))) holders.add(read);
  }
  return [...destinations.values()];
}

function readsOf(workspace: Workspace, name: Name): Place[] {
  const variable = variableAt(workspace, name);
  if (!variable) return [];
  const { variables, aliases, attributes } = variableUses(workspace, variable);
  const occurrences = [...variables, ...aliases].flatMap((each) => each.occurrences);
  return [...occurrences.flatMap((each) => (each.binder ? [] : each.name)), ...attributes];
}

function nextStep(workspace: Workspace, at: Place, wrappers?: RegExp): Name[] | Destination {
  const path = pathTo(workspace.parsed(at.source.file)?.body ?? [], at);
  for (let operand = path.pop(); operand; operand = path.pop()) {
    const user = path.at(-1);
    if (!user) break;
    const step =
      user.kind === "call"
        ? stepInCall(workspace, user, operand, wrappers)
        : stepIn(user, operand, path);
    if (step !== "outward") return step;
  }
  return [];
}

function stepIn(user: SyntaxNode, operand: SyntaxNode, path: SyntaxNode[]): Step {
  const arrived = { user, operand };
  const into = (targets: (Expression | undefined)[]): Step => {
    const names = targets.flatMap((target) => targetNames(containerOf(target)));
    return names.length > 0 ? names : arrived;
  };
  switch (user.kind) {
    case "assign":
      return operand === user.value ? into(user.targets) : [];
    case "augment":
      return operand === user.value ? into([user.target]) : [];
    case "for":
      return into([user.target]);
    case "comprehension": {
      const clause = user.clauses.find(({ value }) => value === operand);
      return clause ? targetNames(clause.target) : "outward";
    }
    case "function":
      return user.parameters.flatMap((each) => (each.default === operand ? each.name : []));
    case "return": {
      // What an asset or a lambda returns goes to a caller that the source does not show.
      const fn = path.findLast((each) => each.kind === "function");
      return fn?.decorators.length === 0 && fn.name.id !== "<lambda>" ? [fn.name] : arrived;
    }
    case "subscript":
      return operand === user.index ? arrived : "outward";
    case "comparison":
      return user.operands.some(({ kind }) => kind === "none") ? [] : arrived;
    case "conditional":
      return operand === user.test ? [] : "outward";
    case "if":
    case "unary":
    case "expression":
    case "global":
    case "nonlocal":
      return [];
    case "walrus":
    case "yield":
    case "match":
    case "with":
      return arrived;
    default:
      return "outward";
  }
}

function stepInCall(
  workspace: Workspace,
  call: CallNode,
  operand: SyntaxNode,
  wrappers?: RegExp,
): Step {
  if (operand === call.callee) return "outward";
  const method = calledName(call)?.id ?? "";
  if (call.callee.kind === "attribute") {
    const { object } = call.callee;
    if (/^(format|join)$/.test(method) && object.kind === "str") return "outward";
    if (/^(append|extend|add|update)$/.test(method) && object.kind === "name") return [object];
  }
  const analysis = workspace.analysisOf(call.source.file);
  const callee = analysis && valueAt(analysis, call.callee);
  const isHolder =
    callee?.kind === "external"
      ? containers.test(callee.name) || wrappers?.test(callee.name)
      : callee?.kind === "class" && (callee.form === "dataclass" || callee.form === "namedtuple");
  if (isHolder) return "outward";
  const parameter = callee?.kind === "function" && parameterFor(callee.node, call, operand);
  return parameter ? [parameter] : { user: call, operand, callee };
}

function parameterFor(
  { parameters }: FunctionNode,
  { args }: CallNode,
  operand: SyntaxNode,
): Name | undefined {
  const index = args.findIndex(({ value }) => value === operand);
  if (index < 0 || args.slice(0, index + 1).some(({ spread }) => spread)) return undefined;
  const keyword = args[index]?.name?.id;
  const own = keyword
    ? parameters.find(({ name }) => name.id === keyword)
    : parameters.filter(({ form }) => form === "plain")[index];
  return (own ?? parameters.find(({ form }) => form === (keyword ? "**" : "*")))?.name;
}

/** `table` in `table["a"]["b"]`. */
const containerOf = (target: Expression | undefined): Expression | undefined =>
  target?.kind === "subscript" ? containerOf(target.object) : target;
