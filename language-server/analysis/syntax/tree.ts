/** Python's syntax as plain data, cut down to what evaluation needs. */
import type { Place, Source } from "./source.ts";

type Node<Kind extends string, Fields = unknown> = Kind extends string
  ? Place & { readonly kind: Kind } & Fields
  : never;

export type Name = Node<"name", { id: string }>;

export type Literal =
  | Node<"none">
  | Node<"bool", { value: boolean }>
  | Node<"int" | "float", { value: number }>
  | Node<"str", { value: string }>;

export type Display = Node<"list" | "tuple" | "set", { items: Expression[] }>;
export type CallNode = Node<"call", { callee: Expression; args: ArgumentNode[] }>;
export type Comprehension = Node<
  "comprehension",
  { form: "list" | "set" | "dict"; key?: Expression; element: Expression; clauses: Clause[] }
>;

export type Expression =
  | Name
  | Literal
  | Display
  | CallNode
  | Comprehension
  | FunctionNode
  | Node<"fstring", { parts: (string | Interpolation)[] }>
  /** An entry without a key is a `**` spread. */
  | Node<"dict", { entries: { key?: Expression; value: Expression }[] }>
  | Node<"starred", { value: Expression }>
  | Node<"attribute", { object: Expression; name: Name }>
  | Node<"subscript", { object: Expression; index: Expression }>
  | Node<"slice", { from?: Expression; to?: Expression; step?: Expression }>
  | Node<"unary", { operator: string; operand: Expression }>
  | Node<"binary" | "logical", { operator: string; left: Expression; right: Expression }>
  | Node<"comparison", { operators: string[]; operands: Expression[] }>
  | Node<"conditional", { test: Expression; then: Expression; otherwise: Expression }>
  | Node<"walrus", { target: Expression; value: Expression }>
  | Node<"yield", { value?: Expression; from: boolean }>
  | Node<"ellipsis">
  /** Half-typed code, and the few forms that are never evaluated, such as bytes. `parts` may still run. */
  | Node<"unreadable", { parts?: Expression[] }>;

export interface Interpolation {
  value: Expression;
  /** `r`, `s` or `a`. */
  conversion?: string;
  format?: (string | Interpolation)[];
}

export interface ArgumentNode {
  name?: Name;
  spread?: "*" | "**";
  value: Expression;
}

/** A comprehension's `for`, or with no target its `if`. */
export interface Clause {
  target?: Expression;
  value: Expression;
}

export interface ParameterNode {
  name: Name;
  form: "plain" | "keyword-only" | "*" | "**";
  annotation?: Expression;
  default?: Expression;
}

/** A `def`, or a lambda, whose body is one `return`. The place starts at the first decorator. */
export type FunctionNode = Node<
  "function",
  {
    name: Name;
    decorators: Expression[];
    parameters: ParameterNode[];
    returns?: Expression;
    body: Statement[];
    isGenerator: boolean;
  }
>;

export type ClassNode = Node<
  "class",
  { name: Name; decorators: Expression[]; bases: ArgumentNode[]; body: Statement[] }
>;

export interface ImportedName {
  /** Dotted in a plain `import`. */
  name: Name;
  alias?: Name;
}

export interface Handler {
  type?: Expression;
  name?: Expression;
  body: Statement[];
}

export interface Case {
  /** The values that the case matches: none for `_`, and `unreadable` for a structural pattern. */
  options: Expression[];
  /** The variables that its pattern binds. */
  captures: Name[];
  guard?: Expression;
  body: Statement[];
}

type Bodies = { body: Statement[]; otherwise: Statement[] };

export type Statement =
  | FunctionNode
  | ClassNode
  /** An `assert` is one too, and may have a `message`. */
  | Node<"expression", { value: Expression; message?: Expression }>
  | Node<"assign", { targets: Expression[]; annotation?: Expression; value?: Expression }>
  | Node<"augment", { target: Expression; operator: string; value: Expression }>
  | Node<"import", { names: ImportedName[] }>
  /** `level` counts the leading dots. */
  | Node<"from", { level: number; module: string; names: ImportedName[] | "*" }>
  | Node<"if" | "while", Bodies & { test: Expression }>
  | Node<"for", Bodies & { target: Expression; iterable: Expression }>
  | Node<"try", Bodies & { handlers: Handler[]; final: Statement[] }>
  | Node<"with", { items: { value: Expression; target?: Expression }[]; body: Statement[] }>
  | Node<"match", { subject: Expression; cases: Case[] }>
  | Node<"return" | "raise", { value?: Expression; cause?: Expression }>
  | Node<"global" | "nonlocal" | "delete", { targets: Expression[] }>
  | Node<"break" | "continue" | "pass" | "unreadable">;

export type StatementOf<Kind> = Extract<Statement, { kind: Kind }>;
export type ExpressionOf<Kind> = Extract<Expression, { kind: Kind }>;

export interface ParsedFile {
  source: Source;
  body: Statement[];
  /** Whether it has `from __future__ import annotations`. */
  postponesAnnotations: boolean;
  /** Set if some or all of the file could not be read. */
  flaw?: { reason: string; at: Place };
}

export const pythonKeywords = new Set(
  "and as assert async await break class continue def del elif else except finally for from global if import in is lambda nonlocal not or pass raise return try while with yield None True False".split(
    " ",
  ),
);
