/** Look-ups in the result of a run that name no node of it. */
import { assetKey, keyParts } from "../../../common/model/asset-key.ts";
import { listNames } from "../../../common/model/config/describe.ts";
import { fieldNamed } from "../../../common/model/config/schema.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { runSchema } from "../../analysis/config/run-schema.ts";
import { given } from "../../analysis/evaluator/read.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { launchedBy } from "../config/launches.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";

export function unknownResultNode(sources: Sources, call: Call): Finding[] {
  const { callee } = call;
  if (callee.kind !== "member" || callee.name !== "output_for_node" || callee.of.kind !== "call")
    return [];
  const asked = given(call, "node_str", 0);
  const launch = launchedBy(callee.of);
  const ops = launch && fieldNamed(runSchema(launch.runnable), "ops")?.type;
  if (asked?.kind !== "str" || ops?.kind !== "shape" || ops.open) return [];

  const [name = ""] = asked.value.split(".");
  if (fieldNamed(ops, name)) return [];
  const names = ops.fields.map((field) => field.name);
  const meant =
    names.find((other) => other.endsWith(`__${name.split("/").at(-1) ?? ""}`)) ??
    nearest(name, names);
  const advice = didYouMean(meant) || ` Its nodes are ${listNames(names, "and")}.`;
  const fix = sources.rename(spanOf(asked.at), name, meant);
  return [
    finding(
      "unknown-result-node",
      asked.at,
      `This run has no node named \`${name}\`.${advice}`,
      fix,
    ),
  ];
}

export function unknownResultAsset(call: Call): Finding[] {
  const { callee } = call;
  if (callee.kind !== "member" || callee.name !== "asset_value" || callee.of.kind !== "call")
    return [];
  const asked = given(call, "asset_key", 0);
  const runnable = launchedBy(callee.of)?.runnable;
  const key =
    asked?.kind === "str" ? assetKey([asked.value]) : asked?.kind === "key" ? asked.key : undefined;
  if (!asked || key === undefined || !runnable || runnable.graph || runnable.hasUnknownOps)
    return [];

  const all = [...runnable.assets, ...runnable.bystanders()];
  const keys = all.flatMap(({ specs }) => specs.map((spec) => spec.key.key));
  if (keys.includes(key) || all.some(({ gap }) => gap)) return [];
  const spelled = keys.map((each) => JSON.stringify(keyParts(each)));
  return [
    finding(
      "unknown-result-node",
      asked.at,
      `This run has no asset with that key. It has ${listNames(spelled, "and")}.`,
    ),
  ];
}
