/** The work of `daglens why`. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import {
  describeVerdict,
  markOf,
  rowsOf,
  titleOf,
  type Row,
} from "../../common/model/condition-tree.ts";
import { describeSensor } from "../../common/model/condition-words.ts";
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
  console.log([headline, "", ...rowsOf(explanation.tree).map(lineOf)].join("\n"));
}

function lineOf({ depth, part }: Row): string {
  const paint = part.holds === undefined ? String : part.holds ? colors.green : colors.red;
  const verdict = colors.dim(describeVerdict(part));
  return `${"  ".repeat(depth)}${paint(markOf(part))} ${titleOf(part)}  ${verdict}`;
}
