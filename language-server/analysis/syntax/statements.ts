/** Turns the grammar's statements into those of `tree.ts`. */
import { childAfter, childOfType, childrenOfType, type Concrete } from "./concrete.ts";
import {
  argumentsOf,
  childExpression,
  expressionOf,
  nameOf,
  optionalExpression,
  parametersOf,
  tupleOrSingle,
  unreadableOf,
} from "./expressions.ts";
import { capturesOf, optionsOf } from "./patterns.ts";
import { textOf } from "./source.ts";
import type { Case, Expression, Handler, ImportedName, Statement } from "./tree.ts";

const keywordStatements = {
  return_statement: "return",
  raise_statement: "raise",
  global_statement: "global",
  nonlocal_statement: "nonlocal",
  delete_statement: "delete",
  break_statement: "break",
  continue_statement: "continue",
} as const;

export function statementsOf(block: Concrete | undefined): Statement[] {
  return block?.children.map(statementOf) ?? [];
}

function bodyOf(node: Concrete | undefined): Statement[] {
  return statementsOf(node && childOfType(node, "block"));
}

function statementOf(node: Concrete): Statement {
  const { type, source, start, end, children } = node;
  const [first] = children;
  switch (type) {
    case "expression_statement":
      if (first?.type === "assignment") return assignmentOf(first);
      if (first?.type === "augmented_assignment") {
        const operator = first.tokens[0]?.text.slice(0, -1) ?? "";
        return {
          kind: "augment",
          source,
          start,
          end,
          target: childExpression(first, 0),
          operator,
          value: childExpression(first, 1),
        };
      }
      return { kind: "expression", source, start, end, value: tupleOrSingle(node, children) };
    case "assert_statement":
      return {
        kind: "expression",
        source,
        start,
        end,
        value: childExpression(node, 0),
        message: optionalExpression(children[1]),
      };
    // The grammar takes `print >> log, x` for Python 2's statement.
    case "print_statement":
      return { kind: "expression", source, start, end, value: unreadableOf(node) };
    case "type_alias_statement":
      return {
        kind: "assign",
        source,
        start,
        end,
        targets: [childExpression(node, 0)],
        value: childExpression(node, 1),
      };
    case "decorated_definition": {
      const decorators = childrenOfType(node, "decorator").map((each) => childExpression(each, 0));
      return definitionOf(children.at(-1) ?? node, start, decorators);
    }
    case "function_definition":
    case "class_definition":
      return definitionOf(node, start, []);
    case "import_statement":
      return { kind: "import", source, start, end, names: children.map(importedNameOf) };
    case "import_from_statement": {
      const path = first ? textOf(first) : "";
      const module = path.replace(/^[.\s]+/, "");
      const level = path.slice(0, path.length - module.length).split(".").length - 1;
      const names = childOfType(node, "wildcard_import")
        ? "*"
        : children.slice(1).map(importedNameOf);
      return { kind: "from", source, start, end, level, module, names };
    }
    case "if_statement":
      return ifOf(node, children.slice(2));
    case "while_statement":
      return {
        kind: "while",
        source,
        start,
        end,
        test: childExpression(node, 0),
        ...bodiesOf(node),
      };
    case "for_statement":
      return {
        kind: "for",
        source,
        start,
        end,
        target: childExpression(node, 0),
        iterable: childExpression(node, 1),
        ...bodiesOf(node),
      };
    case "try_statement": {
      const handlers = childrenOfType(node, "except_clause").map(handlerOf);
      const final = bodyOf(childOfType(node, "finally_clause"));
      return { kind: "try", source, start, end, handlers, final, ...bodiesOf(node) };
    }
    case "with_statement": {
      const items = (first?.children ?? []).map((item) => aliased(item.children[0] ?? item));
      return { kind: "with", source, start, end, items, body: bodyOf(node) };
    }
    case "match_statement": {
      const subject = tupleOrSingle(node, children.slice(0, -1));
      return {
        kind: "match",
        source,
        start,
        end,
        subject,
        cases: children.at(-1)?.children.map(caseOf) ?? [],
      };
    }
    case "return_statement":
    case "raise_statement":
      return {
        kind: keywordStatements[type],
        source,
        start,
        end,
        value: optionalExpression(first),
        cause: optionalExpression(children[1]),
      };
    case "global_statement":
    case "nonlocal_statement":
    case "delete_statement":
      return {
        kind: keywordStatements[type],
        source,
        start,
        end,
        targets: children.map(expressionOf),
      };
    case "break_statement":
    case "continue_statement":
      return { kind: keywordStatements[type], source, start, end };
    default:
      return { kind: type === "ERROR" ? "unreadable" : "pass", source, start, end };
  }
}

function bodiesOf(node: Concrete): { body: Statement[]; otherwise: Statement[] } {
  return { body: bodyOf(node), otherwise: bodyOf(childOfType(node, "else_clause")) };
}

function assignmentOf(node: Concrete): Statement {
  const { source, start, end } = node;
  const targets = [childExpression(node, 0)];
  let value = childAfter(node, "=");
  for (; value?.type === "assignment"; value = childAfter(value, "=")) {
    targets.push(childExpression(value, 0));
  }
  const annotation = optionalExpression(childOfType(node, "type"));
  return {
    kind: "assign",
    source,
    start,
    end,
    targets,
    annotation,
    value: optionalExpression(value),
  };
}

function definitionOf(node: Concrete, start: number, decorators: Expression[]): Statement {
  const { source, end } = node;
  const identifier = childOfType(node, "identifier");
  if (!identifier) return { kind: "unreadable", source, start, end };
  const [name, body] = [nameOf(identifier), bodyOf(node)];
  if (node.type === "class_definition") {
    const list = childOfType(node, "argument_list");
    return {
      kind: "class",
      source,
      start,
      end,
      name,
      decorators,
      bases: list ? argumentsOf(list) : [],
      body,
    };
  }
  return {
    kind: "function",
    source,
    start,
    end,
    name,
    decorators,
    parameters: parametersOf(childOfType(node, "parameters")),
    returns: optionalExpression(childOfType(node, "type")),
    body,
    isGenerator: textOf(node).includes("yield") && node.children.some(yields),
  };
}

function yields({ type, children }: Concrete): boolean {
  return type === "yield" || (type !== "function_definition" && children.some(yields));
}

/** Each `elif` becomes an `if` inside the `else` of the one before. */
function ifOf(node: Concrete, alternatives: Concrete[]): Statement {
  const branch = (clause: Concrete, otherwise: Statement[]): Statement => {
    const [test, body] = [childExpression(clause, 0), bodyOf(clause)];
    return {
      kind: "if",
      source: node.source,
      start: clause.start,
      end: node.end,
      test,
      body,
      otherwise,
    };
  };
  const otherwise = alternatives.reduceRight<Statement[]>(
    (rest, clause) => (clause.type === "elif_clause" ? [branch(clause, rest)] : bodyOf(clause)),
    [],
  );
  return branch(node, otherwise);
}

function importedNameOf(node: Concrete): ImportedName {
  const [name, alias] = node.children;
  return node.type === "aliased_import" && name && alias
    ? { name: nameOf(name), alias: nameOf(alias) }
    : { name: nameOf(node) };
}

function aliased(node: Concrete): { value: Expression; target?: Expression } {
  if (node.type !== "as_pattern") return { value: expressionOf(node) };
  return { value: childExpression(node, 0), target: childExpression(node, 1) };
}

function handlerOf(node: Concrete): Handler {
  const [first] = node.children;
  const caught = first && first.type !== "block" ? aliased(first) : undefined;
  return { type: caught?.value, name: caught?.target, body: bodyOf(node) };
}

function caseOf(node: Concrete): Case {
  const patterns = childrenOfType(node, "case_pattern");
  const guard = optionalExpression(childOfType(node, "if_clause")?.children[0]);
  return {
    options: optionsOf(node, patterns),
    captures: patterns.flatMap(capturesOf),
    guard,
    body: bodyOf(node),
  };
}
