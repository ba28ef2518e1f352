/** Reads the patterns of a `match`: what they compare with, and what they bind. */
import type { Concrete } from "./concrete.ts";
import { expressionOf, nameOf } from "./expressions.ts";
import type { Expression, Name } from "./tree.ts";

/** Several patterns with commas between them match a sequence. */
export function optionsOf(clause: Concrete, patterns: Concrete[]): Expression[] {
  const [only, other] = patterns;
  return only && !other ? alternativesOf(only) : [structural(clause, patterns)];
}

function alternativesOf(pattern: Concrete): Expression[] {
  const { type, children, tokens } = pattern;
  if (type === "case_pattern" || type === "union_pattern") {
    const isNegative = tokens.some(({ text }) => text === "-");
    return isNegative ? [structural(pattern, children)] : children.flatMap(alternativesOf);
  }
  if (type.endsWith("_pattern") || isCapture(pattern)) return [structural(pattern, [pattern])];
  return type === "dotted_name" ? dottedName(pattern) : [expressionOf(pattern)];
}

function structural({ source, start, end }: Concrete, patterns: Concrete[]): Expression {
  return { kind: "unreadable", source, start, end, parts: patterns.flatMap(readsOf) };
}

/** The classes and constants that a pattern names. */
function readsOf(pattern: Concrete): Expression[] {
  const { type, children } = pattern;
  if (type === "dotted_name") return isCapture(pattern) ? [] : dottedName(pattern);
  if (type === "string") return [expressionOf(pattern)];
  return children.flatMap((child, index) =>
    type === "class_pattern" && index === 0 ? dottedName(child) : readsOf(child),
  );
}

export function capturesOf(pattern: Concrete): Name[] {
  const { type, children } = pattern;
  if (type === "identifier") return [nameOf(pattern)];
  if (type === "string" || (type === "dotted_name" && !isCapture(pattern))) return [];
  const isLabelled = type === "class_pattern" || type === "keyword_pattern";
  return children.slice(Number(isLabelled)).flatMap(capturesOf);
}

/** A single name captures the subject, and does not compare with it. */
const isCapture = ({ type, children }: Concrete): boolean =>
  type === "dotted_name" && children.length === 1;

function dottedName({ source, start, end, children }: Concrete): Expression[] {
  const [head, ...rest] = children.map(nameOf);
  if (!head) return [];
  return [
    rest.reduce<Expression>(
      (object, name) => ({ kind: "attribute", source, start, end, object, name }),
      head,
    ),
  ];
}
