/** Turns the grammar's expressions into those of `tree.ts`. A missing part becomes `unreadable`. */
import { childAfter, childOfType, hasToken, type Concrete } from "./concrete.ts";
import { textOf } from "./source.ts";
import { decodeContent, quotingOf, type Quoting } from "./strings.ts";
import type {
  ArgumentNode,
  Clause,
  Expression,
  Interpolation,
  Name,
  ParameterNode,
} from "./tree.ts";

export function nameOf(node: Concrete): Name {
  const { source, start, end } = node;
  return { kind: "name", source, start, end, id: source.text.slice(start, end) };
}

export function optionalExpression(node: Concrete | undefined): Expression | undefined {
  return node && expressionOf(node);
}

export function childExpression(node: Concrete, index: number): Expression {
  const { source, start, end } = node;
  return optionalExpression(node.children[index]) ?? { kind: "unreadable", source, start, end };
}

/** Several expressions with commas between them are a tuple, even without brackets. */
export function tupleOrSingle(node: Concrete, items: Concrete[]): Expression {
  const { source, start, end } = node;
  const [only] = items;
  if (only && items.length === 1 && !hasToken(node, ",")) return expressionOf(only);
  return { kind: "tuple", source, start, end, items: items.map(expressionOf) };
}

export function expressionOf(node: Concrete): Expression {
  const { type, source, start, end, children, tokens } = node;
  const [first, second] = children;
  switch (type) {
    case "identifier":
      return nameOf(node);
    case "string":
      return stringOf(node, [node]);
    case "concatenated_string":
      return stringOf(node, children);
    case "integer":
    case "float": {
      const value = Number(textOf(node).replaceAll("_", ""));
      if (Number.isNaN(value)) break;
      return { kind: type === "float" ? "float" : "int", source, start, end, value };
    }
    case "true":
    case "false":
      return { kind: "bool", source, start, end, value: type === "true" };
    case "none":
    case "ellipsis":
      return { kind: type, source, start, end };
    case "attribute":
    case "member_type":
      if (!first || !second) break;
      return {
        kind: "attribute",
        source,
        start,
        end,
        object: expressionOf(first),
        name: nameOf(second),
      };
    case "call":
      if (!first || !second) break;
      return {
        kind: "call",
        source,
        start,
        end,
        callee: expressionOf(first),
        args: argumentsOf(second),
      };
    case "subscript":
    case "generic_type": {
      if (!first || !second) break;
      const index =
        type === "subscript"
          ? tupleOrSingle(node, children.slice(1))
          : tupleOrSingle(second, second.children);
      return { kind: "subscript", source, start, end, object: expressionOf(first), index };
    }
    case "slice": {
      const [one = 0, two = children.length] = tokens.map(({ before }) => before);
      const [from, to, step] = [
        children.slice(0, one),
        children.slice(one, two),
        children.slice(two),
      ].map(([part]) => optionalExpression(part));
      return { kind: "slice", source, start, end, from, to, step };
    }
    case "list":
    case "list_pattern":
    case "set":
      return {
        kind: type === "set" ? "set" : "list",
        source,
        start,
        end,
        items: children.map(expressionOf),
      };
    case "tuple":
    case "tuple_pattern":
    case "pattern_list":
    case "expression_list":
    case "parenthesized_expression":
    case "type":
    case "as_pattern_target":
      return tupleOrSingle(node, children);
    case "dictionary": {
      const entries = children.map((entry) =>
        entry.type === "pair"
          ? { key: childExpression(entry, 0), value: childExpression(entry, 1) }
          : { value: childExpression(entry, 0) },
      );
      return { kind: "dict", source, start, end, entries };
    }
    case "list_splat":
    case "list_splat_pattern":
      return { kind: "starred", source, start, end, value: childExpression(node, 0) };
    case "not_operator":
    case "unary_operator":
      return {
        kind: "unary",
        source,
        start,
        end,
        operator: tokens[0]?.text ?? "",
        operand: childExpression(node, 0),
      };
    case "binary_operator":
    case "boolean_operator":
    case "union_type": {
      const [left, right] = [childExpression(node, 0), childExpression(node, 1)];
      const kind = type === "boolean_operator" ? "logical" : "binary";
      return { kind, source, start, end, operator: tokens[0]?.text ?? "", left, right };
    }
    case "comparison_operator": {
      const operands = children.map(expressionOf);
      const operators = operands
        .slice(1)
        .map((_, index) => tokens.find(({ before }) => before === index + 1)?.text ?? "");
      return { kind: "comparison", source, start, end, operators, operands };
    }
    case "conditional_expression":
      return {
        kind: "conditional",
        source,
        start,
        end,
        then: childExpression(node, 0),
        test: childExpression(node, 1),
        otherwise: childExpression(node, 2),
      };
    case "named_expression":
      return {
        kind: "walrus",
        source,
        start,
        end,
        target: childExpression(node, 0),
        value: childExpression(node, 1),
      };
    case "await":
      return childExpression(node, 0);
    case "yield":
      return {
        kind: "yield",
        source,
        start,
        end,
        value: optionalExpression(first),
        from: hasToken(node, "from"),
      };
    case "lambda":
      return lambdaOf(node);
    case "list_comprehension":
    case "generator_expression":
    case "set_comprehension":
      return {
        kind: "comprehension",
        source,
        start,
        end,
        form: type === "set_comprehension" ? "set" : "list",
        element: childExpression(node, 0),
        clauses: children.slice(1).map(clauseOf),
      };
    case "dictionary_comprehension":
      if (!first) break;
      return {
        kind: "comprehension",
        source,
        start,
        end,
        form: "dict",
        key: childExpression(first, 0),
        element: childExpression(first, 1),
        clauses: children.slice(1).map(clauseOf),
      };
  }
  return unreadableOf(node);
}

/** Keeps the expressions inside a form that is not evaluated, since a rename must reach them. */
export function unreadableOf({ source, start, end, children }: Concrete): Expression {
  return { kind: "unreadable", source, start, end, parts: children.map(expressionOf) };
}

export function argumentsOf(list: Concrete): ArgumentNode[] {
  if (list.type !== "argument_list") return [{ value: expressionOf(list) }];
  return list.children.map((node) => {
    const [first] = node.children;
    if (node.type === "keyword_argument" && first) {
      return { name: nameOf(first), value: childExpression(node, 1) };
    }
    if (node.type === "list_splat") return { spread: "*", value: childExpression(node, 0) };
    if (node.type === "dictionary_splat") return { spread: "**", value: childExpression(node, 0) };
    return { value: expressionOf(node) };
  });
}

export function parametersOf(list: Concrete | undefined): ParameterNode[] {
  const parameters: ParameterNode[] = [];
  let afterStar = false;
  for (const node of list?.children ?? []) {
    const head = /^(typed|default)_/.test(node.type) ? (node.children[0] ?? node) : node;
    const star =
      head.type === "list_splat_pattern"
        ? "*"
        : head.type === "dictionary_splat_pattern"
          ? "**"
          : undefined;
    const name = star ? head.children[0] : head;
    if (name?.type === "identifier") {
      parameters.push({
        name: nameOf(name),
        form: star ?? (afterStar ? "keyword-only" : "plain"),
        annotation: optionalExpression(childOfType(node, "type")),
        default: optionalExpression(childAfter(node, "=")),
      });
    }
    afterStar ||= star === "*" || node.type === "keyword_separator";
  }
  return parameters;
}

function lambdaOf(node: Concrete): Expression {
  const { source, start, end } = node;
  const value = childExpression(node, node.children.length - 1);
  return {
    kind: "function",
    source,
    start,
    end,
    name: { kind: "name", source, start, end: start + "lambda".length, id: "<lambda>" },
    decorators: [],
    parameters: parametersOf(childOfType(node, "lambda_parameters")),
    body: [{ kind: "return", source, start: value.start, end, value }],
    isGenerator: false,
  };
}

function clauseOf(node: Concrete): Clause {
  return node.type === "for_in_clause"
    ? { target: childExpression(node, 0), value: childExpression(node, 1) }
    : { value: childExpression(node, 0) };
}

function stringOf({ source, start, end }: Concrete, pieces: Concrete[]): Expression {
  const parts: (string | Interpolation)[] = [];
  for (const piece of pieces) {
    const text = textOf(piece);
    const quoting = quotingOf(text);
    if (!quoting || /[bt]/.test(quoting.prefix)) return { kind: "unreadable", source, start, end };
    if (quoting.prefix.includes("f")) parts.push(...formattedParts(piece, quoting));
    else {
      const content = text.slice(
        quoting.prefix.length + quoting.quote.length,
        -quoting.quote.length,
      );
      parts.push(decodeContent(content, quoting));
    }
  }
  return parts.every((part) => typeof part === "string")
    ? { kind: "str", source, start, end, value: parts.join("") }
    : { kind: "fstring", source, start, end, parts };
}

function formattedParts(node: Concrete, quoting: Quoting): (string | Interpolation)[] {
  return node.children.flatMap((child): (string | Interpolation)[] => {
    if (child.type === "interpolation") return interpolationOf(child);
    if (child.type !== "string_content") return [];
    return [decodeContent(textOf(child).replaceAll("{{", "{").replaceAll("}}", "}"), quoting)];
  });
}

function interpolationOf(node: Concrete): (string | Interpolation)[] {
  const value = childExpression(node, 0);
  const conversion = childOfType(node, "type_conversion");
  const specifier = childOfType(node, "format_specifier");
  const format = specifier && formatOf(specifier);
  const labelled = hasToken(node, "=");
  const letter = conversion ? textOf(conversion).slice(1) : labelled && !format ? "r" : undefined;
  return [...(labelled ? [`${textOf(value)}=`] : []), { value, conversion: letter, format }];
}

function formatOf(node: Concrete): (string | Interpolation)[] {
  const parts: (string | Interpolation)[] = [];
  let from = node.start + ":".length;
  for (const child of node.children) {
    parts.push(node.source.text.slice(from, child.start), ...interpolationOf(child));
    from = child.end;
  }
  return [...parts, node.source.text.slice(from, node.end)];
}
