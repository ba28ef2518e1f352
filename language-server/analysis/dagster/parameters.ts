/** Tells a function's inputs from its context, config and resource parameters. */
import { argumentOf, given, itemsOf, namedEntries, stringOf } from "../evaluator/read.ts";
import type { Call, FunctionValue, Parameter, Value } from "../evaluator/values.ts";
import type { ResourceUse } from "./model.ts";

export type Role = "context" | "config" | "resource" | "input" | "input-or-resource";

export const contextNames = new Set(["context", "_context", "context_", "_"]);
const resourceBase =
  /^dagster\.(Configurable\w+|\w*ResourceDefinition|IOManagerDefinition|Pipes\w*Client|TreatAsResourceParam|\w+IOManager)$|^dagster_\w+\./;
const resourceName = /(Resource|IOManager)$/;
const dataLibrary =
  /^(builtins|typing|collections|datetime|pathlib|decimal|pandas|polars|numpy|pyarrow|geopandas|pyspark|xarray|sklearn|torch|pydantic|dagster)\./;

export function isContext({ name }: Pick<Parameter, "name">, index: number): boolean {
  return index === 0 && contextNames.has(name);
}

export function roleOf(parameter: Pick<Parameter, "name" | "annotation">, index: number): Role {
  if (isContext(parameter, index)) return "context";
  if (parameter.name === "config") return "config";
  return parameter.annotation ? roleByType(parameter.annotation) : "input";
}

function roleByType(type: Value): Role {
  switch (type.kind) {
    case "generic":
      if (type.base.kind === "external" && type.base.name === "dagster.ResourceParam")
        return "resource";
      return type.base.kind === "unknown" ? "input-or-resource" : "input";
    case "class":
      return roleByNames(type.externalBases);
    case "external":
      return roleByNames([type.name]);
    case "unknown":
    case "call":
    case "member":
      return "input-or-resource";
    default:
      return "input";
  }
}

function roleByNames(names: string[]): Role {
  if (names.some((name) => resourceBase.test(name) && !/^dagster_pand\w+\.\w*DataFrame/.test(name)))
    return "resource";
  if (names.every((name) => dataLibrary.test(name))) return "input";
  return names.some((name) => resourceName.test(name)) ? "resource" : "input-or-resource";
}

/** The parameters that upstream assets or ops fill. */
export function inputParameters(
  fn: FunctionValue | undefined,
): { parameter: Parameter; role: Role }[] {
  return (fn && !fn.signatureGap ? fn.parameters : [])
    .map((parameter, index) => ({ parameter, role: roleOf(parameter, index) }))
    .filter(({ parameter, role }) => parameter.node.form === "plain" && role.startsWith("input"));
}

/** With the managers that single inputs and outputs name. */
export function resourceUses(call: Call, fn: FunctionValue | undefined): ResourceUse[] {
  const uses: ResourceUse[] = [];
  for (const [index, parameter] of fn?.parameters.entries() ?? []) {
    if (roleOf(parameter, index) !== "resource") continue;
    uses.push({ key: parameter.name, via: "parameter", at: parameter.at, parameter });
  }
  for (const via of ["required_resource_keys", "io_manager_key"] as const) {
    const value = argumentOf(call, via)?.value;
    for (const item of via === "io_manager_key" && value ? [value] : itemsOf(value)) {
      const key = stringOf(item);
      if (key !== undefined) uses.push({ key, via, at: item.at });
    }
  }
  return [
    ...uses,
    ...managersIn(given(call, "ins"), "input_manager_key"),
    ...managersIn(given(call, "out") ?? given(call, "outs"), "io_manager_key"),
  ];
}

function managersIn(ports: Value | undefined, keyword: string): ResourceUse[] {
  const declarations =
    ports?.kind === "dict" ? namedEntries(ports).map(({ value }) => value) : [ports];
  return declarations.flatMap((declaration): ResourceUse[] => {
    const key = declaration?.kind === "call" ? given(declaration, keyword) : undefined;
    return key?.kind === "str" ? [{ key: key.value, via: "io_manager_key", at: key.at }] : [];
  });
}
