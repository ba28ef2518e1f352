/** The work of `daglens partitions`, `daglens report` and `daglens wipe`. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import {
  describeAddition,
  describeDeletion,
  describeReport,
  describeWipe,
  warnOfDeletion,
  warnOfWipe,
  type Warning,
} from "../../common/model/corrections.ts";
import { counted } from "../../common/model/counted.ts";
import { ProblemError, valueOf } from "../../common/protocol/problem-error.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import { Refusal } from "../exit.ts";
import { jsonObject, rangeOf } from "../flags/launch.ts";
import type { ChoiceFlags, ProjectFlags } from "../flags/project.ts";
import type { RemovalFlags } from "../flags/removal.ts";
import { queryOf } from "../flags/selection.ts";
import { oneLocation } from "../locations.ts";
import { runtimeFor, withRunner } from "../runner.ts";
import { confirm } from "../terminal/confirm.ts";
import { printReport } from "../terminal/print.ts";

type Flags = ProjectFlags & ChoiceFlags & { json?: boolean };

export function listSets(flags: Flags): Promise<void> {
  return atSite(flags, undefined, async (calls, site) => {
    const sets = valueOf(await calls.dynamicSets(site));
    const lines = sets.flatMap(({ name, keys, assets, jobs }) => [
      `${name}: ${counted(keys.length, "partition")}, of ${[...assets, ...jobs].join(", ")}`,
      ...keys.map((key) => `  ${key}`),
    ]);
    printReport(flags, sets, lines.join("\n") || "Nothing here has dynamic partitions.");
  });
}

export function addPartitions(set: string, keys: string[], flags: Flags): Promise<void> {
  return atSite(flags, set, async (calls, site) => {
    const addition = valueOf(await calls.addPartitions({ ...site, set, keys }));
    printReport(flags, addition, describeAddition(addition));
  });
}

export function deletePartitions(
  set: string,
  keys: string[],
  flags: Flags & RemovalFlags,
): Promise<void> {
  return atSite(flags, set, async (calls, site) => {
    const planned = valueOf(await calls.previewDeletion({ ...site, set, keys }));
    if (!(await isAgreed(flags, planned, warnOfDeletion(planned)))) return;
    const deletion = valueOf(await calls.deletePartitions({ ...site, set: planned.set, keys }));
    printReport(flags, deletion, describeDeletion(deletion));
  });
}

export function report(
  asset: AssetKey,
  flags: Flags & { partition?: string[]; partitionRange?: string; metadata?: string },
): Promise<void> {
  const request = {
    asset,
    partitions: flags.partition,
    range: flags.partitionRange === undefined ? undefined : rangeOf(flags.partitionRange),
    metadata: jsonObject("--metadata", flags.metadata),
  };
  return atSite(flags, asset, async (calls, site) => {
    const partitions = valueOf(await calls.reportMaterialization({ ...site, ...request }));
    printReport(flags, { asset, partitions }, describeReport(asset, partitions));
  });
}

export function wipe(
  assets: string[],
  flags: Flags & RemovalFlags & { all?: boolean },
): Promise<void> {
  const query = queryOf(assets, {});
  if (Boolean(flags.all) === Boolean(query))
    throw new Refusal("Either name the assets to wipe, or give --all.");
  return atSite(flags, query, async (calls, site) => {
    const planned = valueOf(await calls.previewWipe({ ...site, assets: query ? assets : "all" }));
    if (planned.length > 0 && !(await isAgreed(flags, planned, warnOfWipe(planned)))) return;
    const keys = planned.map(({ asset }) => asset);
    const wiped = valueOf(await calls.wipeAssets({ runtime: site.runtime, assets: keys }));
    printReport(flags, wiped, describeWipe(wiped));
  });
}

/** False after a dry run. Anything short of a yes is a refusal. */
async function isAgreed(flags: RemovalFlags, plan: unknown, warning: Warning): Promise<boolean> {
  const shown = [...warning.lines, warning.consequence].join("\n");
  if (flags.dryRun) {
    printReport(flags, plan, shown);
    return false;
  }
  const isPreagreed = flags.yes ?? flags.noprompt;
  if (!flags.json) console.log(shown);
  else if (!isPreagreed) console.error(shown);
  const answer = isPreagreed ?? (await confirm(warning.question));
  if (answer) return true;
  const advice = answer === undefined ? " There is no terminal to ask in, so add --yes." : "";
  throw new Refusal(`Nothing was removed.${advice}`);
}

async function atSite(
  flags: Flags,
  assets: string | undefined,
  work: (calls: RunnerCalls, site: Site) => Promise<void>,
): Promise<void> {
  const location = await locationOf(flags, assets);
  const site = { runtime: await runtimeFor(location, flags), location };
  return withRunner(location.root, ({ calls }) => work(calls, site));
}

/** The name may be that of a set of partitions, or of an asset that no location defines. */
async function locationOf(flags: Flags, name: string | undefined): Promise<CodeLocation> {
  try {
    return await oneLocation(flags, name === undefined ? undefined : { kind: "asset", name });
  } catch (error) {
    const problem = error instanceof ProblemError ? error.problem : undefined;
    if (problem?.kind === "refused" && problem.code === "defined-nowhere")
      return oneLocation(flags);
    throw error;
  }
}
