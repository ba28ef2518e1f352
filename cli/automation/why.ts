/** The work of `daglens why`. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { describeSensor, describeVerdict, titleOf } from "../../common/model/condition-words.ts";
import type { ConditionPart } from "../../common/model/explanation.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { oneLocation } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import { colors } from "../terminal/colors.ts";
import { printJson } from "../terminal/print.ts";
import type { TriggerFlags } from "./triggers.ts";

export async function showWhy(
  asset: AssetKey,
  flags: TriggerFlags & { partition?: string },
): Promise<void> {
  const location = await oneLocation(flags, { kind: "asset", name: asset });
  const runtime = await runtimeFor(location, flags);
  const explanation = await withRunner(location.root, async ({ calls }) =>
    valueOf(await calls.explain({ runtime, location, asset, partition: flags.partition })),
  );
  if (flags.json) return printJson(explanation);
  for (const notice of explanation.notices ?? []) console.error(notice);
  const headline = [explanation.sentence, describeSensor(explanation)].filter(Boolean).join(" ");
  console.log([headline, "", ...linesOf(explanation.tree, "")].join("\n"));
}

/** What lies inside a part that was not evaluated says nothing, and is left out. */
function linesOf(part: ConditionPart, indent: string): string[] {
  const { holds, parts } = part;
  const mark = holds === undefined ? "·" : holds ? colors.green("✓") : colors.red("✗");
  const line = `${indent}${mark} ${titleOf(part)}  ${colors.dim(describeVerdict(part))}`;
  const inner = holds === undefined ? [] : parts.flatMap((each) => linesOf(each, `${indent}  `));
  return [line, ...inner];
}
