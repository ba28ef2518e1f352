/**
 * An asset that a factory makes depends on the factory and its own arguments, and not on the table
 * that those came from. That holds only where the evaluator knows the arguments in full.
 */
import type { CodePart } from "../../../common/model/code-key.ts";
import { ancestors } from "../../../common/project/paths.ts";
import { argumentOf } from "../evaluator/read.ts";
import type { Call, ClassValue, FunctionValue, Str, Value } from "../evaluator/values.ts";
import { Reach } from "./digest.ts";
import { mentionsIn } from "./mentions.ts";
import type { Piece } from "./pieces.ts";
import type { PythonReach } from "./python-reach.ts";
import { anyText, rootMark } from "./templates.ts";

const maxDepth = 20;
// Looking at a statement once for each of its calls must not take long.
const maxCalls = 50;

/** The innermost of the calls under way that holds all that `made` was made from. */
export function factoryOf(
  python: PythonReach,
  statement: Piece,
  calls: Call[],
  made: FunctionValue | undefined,
): Reach | undefined {
  const [outermost] = calls;
  if (!outermost) return undefined;
  if (!python.dependsOnEnvironment(statement)) {
    for (const call of calls.toReversed()) {
      const node = factoryCall(python, call, made);
      if (node) return node;
    }
    return undefined;
  }
  // No variable's value may go into a key, but a factory's own reading of one is in its syntax.
  const isApart =
    statement.node.kind === "assign" &&
    statement.calls.length < maxCalls &&
    !python.dependsOnEnvironment(statement, outermost.at);
  return isApart ? factoryCall(python, outermost, undefined) : undefined;
}

/** Nothing if the call depends on more than can be written down. */
function factoryCall(
  python: PythonReach,
  call: Call,
  made: FunctionValue | undefined,
): Reach | undefined {
  const { callee } = call;
  if (callee.kind !== "function" || callee.closure.parent || call.gap) return undefined;
  const piece = python.pieceAt(callee.node);
  if (piece?.node !== callee.node) return undefined;
  const writer = new ValueWriter(python);
  const args = call.args.map(({ name = "", value }) => [name, writer.write(value)]);
  if (args.some(([, text]) => text === undefined)) return undefined;
  // An argument may have been changed since, but what the factory took from it has not.
  const captured = [
    ...(made?.closure.parent ? made.closure.variables.values() : []),
    ...(made?.parameters.flatMap((each) => each.default ?? []) ?? []),
  ];
  const apart = new ValueWriter(python);
  const scalars = captured
    .map((value) => ("value" in value ? apart.write(value) : undefined))
    .filter((text) => text !== undefined);

  const valuesOf = (name: string): string[] => {
    const position = callee.parameters.findIndex((each) => each.name === name);
    const value = argumentOf(call, name, position)?.value ?? callee.parameters[position]?.default;
    return [value?.kind === "str" || value?.kind === "path" ? writer.textOf(value) : anyText];
  };
  const part: CodePart = {
    file: python.files.relative(call.at.source.file),
    name: `the call of ${piece.name}`,
    kind: "body",
    line: call.at.source.positionAt(call.at.start).line,
    hash: python.hash(JSON.stringify([args, scalars])),
  };
  const accesses = [...python.accesses.given(piece, valuesOf), ...writer.texts.flatMap(mentionsIn)];
  const factory = python.variable(
    python.modules.variable(python.modules.holding(piece), piece.name),
  );
  return new Reach(() => ({
    parts: [part],
    next: [factory, ...writer.code, ...python.other.accessed(accesses)],
  }));
}

class ValueWriter {
  /** The functions and classes among the values. */
  readonly code: Reach[] = [];
  readonly texts: string[] = [];
  readonly #python: PythonReach;

  constructor(python: PythonReach) {
    this.#python = python;
  }

  write(value: Value, depth = 0): string | undefined {
    const all = (values: Value[], label: string): string | undefined => {
      const texts: string[] = [];
      for (const each of values) {
        const text = depth < maxDepth ? this.write(each, depth + 1) : undefined;
        if (text === undefined) return undefined;
        texts.push(text);
      }
      return `${label}(${texts.join()})`;
    };
    switch (value.kind) {
      case "none":
        return "None";
      case "bool":
        return String(value.value);
      case "int":
        // JSON's `1.0` is read as a whole number.
        return Number.isSafeInteger(value.value) &&
          !(value.at.start === value.at.end && /\d\.0+\b/.test(value.at.source.text))
          ? String(value.value)
          : undefined;
      case "float":
        return `${value.value}f`;
      case "str":
      case "path": {
        const text = this.textOf(value);
        this.texts.push(text);
        return value.kind + JSON.stringify(text);
      }
      case "list":
      case "tuple":
      case "set":
        return value.gap ? undefined : all(value.items, value.kind);
      case "dict":
        return value.gap || value.factory
          ? undefined
          : all(
              [...value.entries.values()].flatMap((each) => [each.key, each.value]),
              "dict",
            );
      case "key":
        return `key ${value.key}`;
      case "assets":
        return value.gap
          ? undefined
          : all(
              value.specs.map(({ key }) => key),
              "assets",
            );
      case "partitions":
        return this.write(value.call, depth + 1);
      case "call":
        return value.gap || !value.name.startsWith("dagster.") || value.name === "dagster.EnvVar"
          ? undefined
          : all(
              value.args.map((each) => each.value),
              `${value.name} ${value.args.map(({ name }) => name).join()}`,
            );
      case "external":
        return value.name.startsWith("builtins.") ? value.name : undefined;
      case "function":
      case "class":
        return this.#defined(value);
      case "instance": {
        const type =
          value.class.form && value.class.form !== "settings"
            ? this.#defined(value.class)
            : undefined;
        return (
          type &&
          all([...value.attributes.values()], `${type} ${[...value.attributes.keys()].join()}`)
        );
      }
      default:
        return undefined;
    }
  }

  /** A path that is made from `__file__` must read the same in another checkout. */
  textOf(value: Str | (Value & { kind: "path" })): string {
    const text = value.kind === "str" ? value.value : value.path;
    if (("kind" in value.at && value.at.kind === "str") || !/[\\/]/.test(text))
      return text.replaceAll("\r\n", "\n");
    const folder = ancestors(this.#python.files.absolute(""))
      .slice(0, -1)
      .find((each) => text.includes(each));
    const portable =
      folder === undefined
        ? text
        : text.replaceAll(folder, `${rootMark}/${this.#python.files.relative(folder)}`);
    return (
      folder !== undefined || value.kind === "path" ? portable.replaceAll("\\", "/") : portable
    ).replaceAll("\r\n", "\n");
  }

  #defined(value: FunctionValue | ClassValue): string | undefined {
    const python = this.#python;
    const piece = value.node && python.pieceAt(value.node);
    if (!piece) return undefined;
    const id = `${python.files.relative(piece.node.source.file)} ${piece.name}`;
    if (value.kind === "function" && (value.closure.parent ?? value.wrapper)) return undefined;
    if (piece.node === value.node) {
      this.code.push(
        python.piece(piece),
        python.variable(python.modules.variable(python.modules.holding(piece), piece.name)),
      );
      return id;
    }
    const isLambda = value.kind === "function" && value.node.name.id === "<lambda>";
    const lambda = isLambda
      ? piece.file.expressionPiece(value.node, "a lambda", "helper")
      : undefined;
    if (lambda) this.code.push(python.piece(lambda));
    return lambda?.form();
  }
}
