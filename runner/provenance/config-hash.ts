/** Hashes the run config that concerns one op. A variable counts by its name, and is never read. */
import { createHash } from "node:crypto";
import { globSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { topOp } from "../../common/model/step.ts";
import type { Plan } from "../python/contract/runs.ts";
import type { PlanStep } from "../scheduler/plan.ts";

/** With no `resources`, all of them count. */
export interface Concern {
  op: string;
  resources?: string[];
}

/** The config files that a pattern names, parsed. Undefined if there are none any more. */
export type ReadConfig = (root: string, pattern: string) => unknown[] | undefined;

const aboutNoData = new Set(["execution", "loggers"]);

export function concernOf({ key, resources }: PlanStep): Concern {
  return { op: topOp(key), resources };
}

/** What is stored as `config.hash` with each asset of the step. Undefined if no config concerns it. */
export function configHash(
  { config, jobConfig }: Pick<Plan, "config" | "jobConfig">,
  step: PlanStep,
): string | undefined {
  return hashOfConfigs([jobConfig, config], concernOf(step));
}

/** Whether any of the step's config is to be read from the environment. */
export function namesVariable(
  { config, jobConfig }: Pick<Plan, "config" | "jobConfig">,
  step: PlanStep,
): boolean {
  const names = (value: unknown): boolean =>
    isObject(value)
      ? typeof value.env === "string" || Object.values(value).some(names)
      : Array.isArray(value) && value.some(names);
  return [jobConfig, config].some((each) => names(partsOf(each, concernOf(step))));
}

export function hashOfConfigs(configs: unknown[], concern: Concern): string | undefined {
  const parts = configs.flatMap((config) => partsOf(config, concern));
  if (parts.length === 0) return undefined;
  const inOrder = (_: string, value: unknown): unknown =>
    isObject(value) ? Object.fromEntries(sortedEntries(value)) : value;
  return createHash("sha256").update(JSON.stringify(parts, inOrder)).digest("hex").slice(0, 32);
}

/** Reads each file once, so make a new one for each question. Few projects need its YAML parser. */
export async function configReader(): Promise<ReadConfig> {
  const { parse } = await import("yaml");
  const parsed = (file: string): unknown => {
    try {
      return parse(readFileSync(file, "utf8"), {
        merge: true,
        uniqueKeys: false,
        logLevel: "error",
      });
    } catch (error) {
      return { unreadable: String(error) };
    }
  };
  const read = new Map<string, unknown[]>();
  return (root, pattern) => {
    const path = resolve(root, pattern);
    const configs = read.get(path) ?? globSync(path).sort().map(parsed);
    read.set(path, configs);
    return configs.length > 0 ? configs : undefined;
  };
}

/** A job's config mapping takes sections of its own, and any of those may reach the op. */
function partsOf(config: unknown, { op, resources }: Concern): unknown[] {
  if (!isObject(config)) return [];
  return sortedEntries(config).flatMap(([section, value]): unknown[] => {
    if (aboutNoData.has(section) || value === null) return [];
    const isOfOps = section === "ops" || section === "solids";
    if (!isObject(value) || !(isOfOps || section === "resources")) return [[section, value]];
    const names = isOfOps ? [op] : (resources ?? Object.keys(value)).toSorted();
    return names.flatMap((name) =>
      Object.hasOwn(value, name) ? [[section, name, value[name]]] : [],
    );
  });
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function sortedEntries(object: Record<string, unknown>): [string, unknown][] {
  return Object.entries(object).sort(([a], [b]) => (a < b ? -1 : 1));
}
