/** The flags that `materialize` and `run` share, with the meaning that they have in Dagster. */
import { resolve } from "node:path";
import { Option, type Command } from "commander";
import type { SavedConfig } from "../../app/launch/saved-config.ts";
import { isMapping, parseExactly, stringifyExactly } from "../../common/model/exact-numbers.ts";
import type { Json, JsonObject } from "../../common/model/json.ts";
import type { KeyRange } from "../../common/model/key-ranges.ts";
import { runQueueTag } from "../../common/model/remote.ts";
import type { PartitionChoice, RunSpec } from "../../common/model/run.ts";
import { Refusal } from "../exit.ts";
import {
  withChoiceFlag,
  withProjectFlags,
  type ChoiceFlags,
  type ProjectFlags,
} from "./project.ts";

export interface LaunchFlags extends ProjectFlags, ChoiceFlags {
  partition?: string;
  partitionRange?: string;
  latest?: boolean;
  config?: string[];
  configJson?: string;
  savedConfig?: string;
  lastConfig?: boolean;
  remember?: boolean;
  tags?: string;
  queue?: string;
}

export function withLaunchFlags(command: Command): Command {
  const partitions = ["partition", "partitionRange", "latest"];
  const partitionOption = (flags: string, help: string): Option => {
    const option = new Option(flags, help);
    return option.conflicts(partitions.filter((name) => name !== option.attributeName()));
  };
  const partitioned = withChoiceFlag(withProjectFlags(command))
    .addOption(partitionOption("--partition <key>", "the partition to run"))
    .addOption(
      partitionOption(
        "--partition-range <from...to>",
        "a range of partitions, built in a single run",
      ),
    )
    .addOption(partitionOption("--latest", "the latest partition, if there are partitions"));
  const remember = new Option(
    "--remember",
    "save --config-json for --last-config, and for clicks in the editor",
  );
  return withConfigFlags(partitioned).addOption(remember.conflicts(["config", "savedConfig"]));
}

export function withConfigFlags(command: Command): Command {
  const collect = (file: string, files: string[] = []): string[] => [...files, file];
  return command
    .option("-c, --config <file>", "run config as YAML; repeat it to merge several", collect)
    .option("--config-json <json>", "run config as JSON, which overrides any files")
    .option(
      "--saved-config <name>",
      "a preset that the launch form saved; other config overrides it",
    )
    .addOption(
      new Option(
        "--last-config",
        "the config that a click in the editor would use for this selection",
      ).conflicts(["config", "configJson", "savedConfig"]),
    )
    .option("--tags <json>", "tags for the run, as a JSON object")
    .option("--queue <name>", "put the run on this Celery queue, for `daglens worker` to take");
}

export function launchOptions(flags: LaunchFlags): Omit<RunSpec, "location" | "selection"> {
  const tags = Object.entries(jsonObject("--tags", flags.tags) ?? {});
  if (flags.queue !== undefined) tags.push([runQueueTag, flags.queue]);
  return {
    partition: partitionChoice(flags),
    config: jsonObject("--config-json", flags.configJson),
    configFiles: flags.config?.map((file) => resolve(file)),
    tags: Object.fromEntries(
      tags.map(([name, value]) => [
        name,
        typeof value === "string" ? value : stringifyExactly(value),
      ]),
    ),
  };
}

export function savedConfigOf({ savedConfig, lastConfig }: LaunchFlags): SavedConfig {
  return { preset: savedConfig, lastUsed: lastConfig };
}

function partitionChoice({
  partition,
  partitionRange,
  latest,
}: LaunchFlags): PartitionChoice | undefined {
  if (latest) return { kind: "latest" };
  if (partitionRange === undefined)
    return partition === undefined ? undefined : { kind: "key", key: partition };
  return { kind: "range", ...rangeOf(partitionRange) };
}

export function rangeOf(text: string): KeyRange {
  const [from, to, ...more] = text.split("...");
  if (!from || !to || more.length > 0) {
    throw new Refusal(`--partition-range takes FROM...TO, and "${text}" is not that.`);
  }
  return { from, to };
}

export function jsonObject(flag: string, text: string | undefined): JsonObject | undefined {
  if (text === undefined) return undefined;
  let value: Json;
  try {
    value = parseExactly(text);
  } catch (error) {
    throw new Refusal(`${flag} is not JSON: ${(error as Error).message}`);
  }
  if (isMapping(value)) return value;
  throw new Refusal(`${flag} must be a JSON object.`);
}
