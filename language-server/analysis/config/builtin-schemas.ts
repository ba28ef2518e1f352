/** The config of the executors and the logger that come with Dagster. */
import { anyType, type ConfigField, type ConfigType } from "../../../common/model/config/schema.ts";
import type { Value } from "../evaluator/values.ts";
import { field, optional, scalar, shape } from "./fields.ts";

/** `"default"` is known to be Dagster's own choice. Absent, it may be anything. */
export type Choice = Value | "default" | undefined;

export function executionType(executor: Choice): ConfigType {
  const name = executor === "default" ? defaultExecutor : externalName(executor);
  const type = executors.get(name);
  return type ? shape([optional(field("config", type))]) : anyType;
}

export function loggersType(loggers: Choice): ConfigType {
  return loggers === "default" ? consoleLogger : anyType;
}

function externalName(value: Value | undefined): string | undefined {
  return value?.kind === "external" ? value.name : undefined;
}

const setting = (name: string, type: ConfigType, description: string): ConfigField =>
  optional(field(name, type, { description }));
const oneOf = (...fields: ConfigField[]): ConfigType => ({ kind: "selector", fields });
const listOf = (of: ConfigType): ConfigType => ({ kind: "list", of });

const everyExecutor = [
  setting(
    "retries",
    oneOf(field("enabled", shape([])), field("disabled", shape([]))),
    "Whether steps follow their retry policies.",
  ),
  setting(
    "step_dependency_config",
    shape([optional(field("require_upstream_step_success", scalar("bool")))]),
    "Whether a step waits for the steps before it to end, or only for their outputs.",
  ),
];

const tagLimit = shape([
  field("key", scalar("string")),
  optional(
    field("value", {
      kind: "scalar-or",
      scalar: "string",
      otherwise: shape([field("applyLimitPerUniqueValue", scalar("bool"))]),
    }),
  ),
  field("limit", scalar("int")),
]);

const multiprocess = shape([
  setting("max_concurrent", { kind: "nullable", of: scalar("int") }, "The most steps at a time."),
  setting("tag_concurrency_limits", listOf(tagLimit), "The most steps at a time with a tag."),
  setting(
    "start_method",
    oneOf(
      field("spawn", shape([])),
      field("forkserver", shape([optional(field("preload_modules", listOf(scalar("string"))))])),
    ),
    "How Dagster starts the process of a step.",
  ),
  ...everyExecutor,
]);

const inProcess = shape([optional(field("marker_to_close", scalar("string"))), ...everyExecutor]);

const defaultExecutor = "dagster.multi_or_in_process_executor";

const executors = new Map<string | undefined, ConfigType>([
  ["dagster.multiprocess_executor", multiprocess],
  ["dagster.in_process_executor", inProcess],
  [
    defaultExecutor,
    oneOf(
      setting("multiprocess", multiprocess, "Runs each step in a process of its own."),
      setting("in_process", inProcess, "Runs all steps in one process, in turn."),
    ),
  ],
]);

const consoleLogger = shape([
  field(
    "console",
    shape([
      field(
        "config",
        shape([
          setting("log_level", scalar("string"), "The lowest level that is printed."),
          setting("name", scalar("string"), "The logger's name."),
        ]),
      ),
    ]),
  ),
]);
