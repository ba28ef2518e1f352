/** `isinstance`, and what can be told of a library's objects from their names. */
import { Evaluator } from "../evaluator/evaluator.ts";
import { isOpaque, isSequence, type Opaque, type Value } from "../evaluator/values.ts";

const familiar = new Set(
  `abc base64 builtins collections concurrent contextlib copy csv dataclasses datetime decimal enum
  functools glob hashlib io itertools json logging math os pathlib random re shutil string sys
  tempfile textwrap time typing urllib uuid warnings zoneinfo
  boto3 botocore croniter dagster dateutil dotenv duckdb httpx loguru numpy pandas pendulum polars
  psycopg2 pyarrow pydantic pydantic_settings pyspark pytz requests sqlalchemy tenacity yaml`.split(
    /\s+/,
  ),
);

/** Whether the name is from a library that makes no definitions but those that are modelled. */
export function isFamiliar(name: string): boolean {
  return familiar.has(name.replace(/\..*/, ""));
}

const iterable = ["Iterable", "Collection"];
export const builtinTypes: Record<string, string[]> = {
  none: ["NoneType"],
  bool: ["bool", "int"],
  int: ["int"],
  float: ["float"],
  str: ["str", "Sequence", ...iterable],
  list: ["list", "List", "Sequence", ...iterable],
  tuple: ["tuple", "Sequence", ...iterable],
  set: ["set", "frozenset", "Set", ...iterable],
  dict: ["dict", "Dict", "Mapping", ...iterable],
  function: ["Callable", "FunctionType"],
  class: ["type", "Callable"],
  module: ["ModuleType"],
};

const definitionType = /^dagster\.\w*(Assets|Job|Schedule|Sensor)Definition$/;

export function isInstance(run: Evaluator, value: Value, type: Value): boolean | undefined {
  const options = isSequence(type) ? type.items : type.kind === "union" ? type.options : undefined;
  if (options) {
    const results = options.map((option) => isInstance(run, value, option));
    return results.includes(true) || (results.includes(undefined) ? undefined : false);
  }
  if (isOpaque(value))
    return type.kind === "external" ? isLibraryInstance(value, type.name) : undefined;
  if (type.kind === "class") return value.kind === "instance" && value.class.lineage.includes(type);
  if (type.kind !== "external") return undefined;
  if (value.kind === "instance") {
    const { externalBases } = value.class;
    const mayLeadThere = (base: string): boolean =>
      !definitionType.test(type.name) || !isFamiliar(base) || base.endsWith("Definition");
    return (
      externalBases.includes(type.name) ||
      (externalBases.some(mayLeadThere) && !type.name.startsWith("builtins.") ? undefined : false)
    );
  }
  const names = builtinTypes[value.kind] ?? run.behaviourOf(value)?.types?.(value);
  return names?.includes(type.name.replace(/.*\./, ""));
}

function isLibraryInstance(value: Opaque, type: string): boolean | undefined {
  if (value.kind === "generic" || value.kind === "union")
    return type.startsWith("dagster.") ? false : undefined;
  if (value.kind !== "call" && value.kind !== "external") return undefined;
  const isClass = /\.[A-Z]+[a-z\d]\w*$/.test(value.name);
  const isDefinition = definitionType.test(type);
  if (value.kind === "external") {
    // A module, a class or a familiar function, as a scan of a module's variables comes across.
    const isKnown = isClass || !value.name.includes(".") || isFamiliar(value.name);
    return isKnown && (isDefinition || type === "builtins.list") && !value.name.startsWith("sys.")
      ? false
      : undefined;
  }
  // What a library's class makes is one of those, and no built-in container.
  if (isClass)
    return (
      value.name === type || (isDefinition || type.startsWith("builtins.") ? false : undefined)
    );
  if (value.name === "logging.getLogger") return type.startsWith("logging.");
  return isDefinition && isFamiliar(value.name) && !value.name.startsWith("dagster")
    ? false
    : undefined;
}
