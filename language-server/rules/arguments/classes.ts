/** What is sure about a value in Python: its class, and whether it is empty. */
import { syntaxAt } from "../../analysis/config/values.ts";
import { isOpaque, isSequence, type Value } from "../../analysis/evaluator/values.ts";

const ofKinds: Partial<Record<Value["kind"], string>> = {
  none: "None",
  str: "str",
  int: "int",
  float: "float",
  bool: "bool",
  list: "list",
  tuple: "tuple",
  set: "set",
  dict: "dict",
  module: "module",
  key: "AssetKey",
  spec: "AssetSpec",
  op: "OpDefinition",
  graph: "GraphDefinition",
  job: "JobDefinition",
  "asset-job": "UnresolvedAssetJobDefinition",
  schedule: "ScheduleDefinition",
  sensor: "SensorDefinition",
  partitions: "PartitionsDefinition",
  selection: "AssetSelection",
  definitions: "Definitions",
};

const constructed =
  /^(?:dagster\.((?:Asset)?(?:In|Out)|AssetDep|AssetCheckSpec|RetryPolicy)|dagster\.(BackfillPolicy|AutomationCondition)\.\w+|datetime\.(date|datetime))$/;
const makers =
  /^dagster\.(\w+PartitionsDefinition|(Asset)?(In|Out)|RetryPolicy|AssetSelection\.all|BackfillPolicy\.\w+_run|AutomationCondition\.(eager|missing|on_missing|on_cron))$/;
const status = /^dagster\.(Default(?:Sensor|Schedule)Status)\.[A-Z]+$/;

/** Besides classes there are `multi-asset`, and `uncalled` for one of Dagster's that lacks its `()`. */
export function classOf(value: Value): string | undefined {
  // What was read from YAML may have been converted on its way, and has rules of its own.
  if (!value.at.source.file.endsWith(".py")) return undefined;
  switch (value.kind) {
    case "assets":
      return value.specs.length > 1 ? "multi-asset" : "AssetsDefinition";
    case "function":
      return value.obscured || value.decorators.length > 0 ? undefined : "function";
    case "call":
      return constructed.exec(value.name)?.slice(1).find(Boolean);
    case "external":
      return makers.test(value.name) ? "uncalled" : status.exec(value.name)?.[1];
    default:
      return ofKinds[value.kind];
  }
}

/** The evaluator also makes lists of generators and of a dict's views, which are like sets. */
export function mayBeSet({ kind, at }: Value): boolean {
  return kind === "list" && syntaxAt(at) !== "list";
}

const words: Record<string, string | undefined> = {
  None: "`None`",
  str: "a string",
  int: "a number",
  float: "a fraction",
  bool: "a boolean",
  function: "a plain function, with none of Dagster's decorators",
  uncalled: "not called",
  OpDefinition: "an op",
  GraphDefinition: "a graph",
  JobDefinition: "a job",
  UnresolvedAssetJobDefinition: "a job",
  AssetsDefinition: "an asset",
  ScheduleDefinition: "a schedule",
  SensorDefinition: "a sensor",
};

export function describeClass(name: string): string {
  const article = /^[AEIOU]/.test(name) ? "an" : "a";
  const isPlain = /^(list|tuple|set|dict|module|multi-asset)$/.test(name);
  return words[name] ?? `${article} ${isPlain ? name : `\`${name}\``}`;
}

/** Whether it is sure to be neither `None` nor empty. */
export function isNonEmpty(value: Value | undefined): boolean {
  if (!value || value.kind === "none") return false;
  if (isSequence(value)) return value.items.length > 0;
  if (value.kind === "dict") return value.entries.size > 0;
  if (value.kind === "call") return /^dagster\.[A-Z]/.test(value.name);
  return "value" in value ? Boolean(value.value) : !isOpaque(value);
}
