/** Plans `--outdated`: narrows a launch to what is due and what may follow. No step runs here. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { checkId, codeKeyOf } from "../../common/model/code-key.ts";
import type { Asset } from "../../common/model/graph.ts";
import { explainOutdated } from "../../common/model/outdated.ts";
import { runQueueTag } from "../../common/model/remote.ts";
import type { Decision, RerunPlan, Subject, Why } from "../../common/model/rerun.ts";
import {
  keysOf,
  partitionName,
  type PartitionChoice,
  type RunSpec,
  type Selection,
} from "../../common/model/run.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { configHash, namesVariable } from "../provenance/config-hash.ts";
import type { Provenance } from "../provenance/provenance.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { Launch, Loaded } from "../runs/launch.ts";
import { prepare, settledPartition } from "../runs/prepare.ts";
import type { Judge } from "../status/judge.ts";
import type { History } from "../store/history.ts";
import { readCatalogues } from "./catalogues.ts";
import { Due, type LaunchConfig } from "./due.ts";
import { checkInputsOf, forecast } from "./forecast.ts";

export interface Planned {
  plan: RerunPlan;
  /** Absent if there is nothing to do. */
  launch?: Pick<Launch, "spec" | "outdated" | "notices">;
}

const maxNotices = 5;

export async function planOutdated(
  provenance: Provenance,
  { definitions, graph, context }: Loaded,
  spec: RunSpec,
): Promise<Planned> {
  if (spec.selection.kind !== "assets" && spec.selection.kind !== "query")
    throw refusal("outdated-needs-assets");
  // The machine that takes it has its own code, data and history.
  if (spec.tags?.[runQueueTag] !== undefined) throw refusal("outdated-on-queue");
  const { history, catchUp, python } = context;
  const [{ makers, samples }] = await Promise.all([
    definitions.call("makers", { selection: spec.selection }),
    catchUp.now(python),
  ]);
  const partition = await partitionFor(definitions, spec, samples);
  const configs = await configsFor(definitions, spec);
  const judge = await provenance.judge(history);
  const codeKeys = await provenance.currentKeys(spec.location);

  const selected = new Set(makers.flatMap(({ assets }) => assets.map(({ key }) => key)));
  const assets = new Map(graph.assets.map((asset) => [asset.key, asset]));
  const isBuildable = (key: AssetKey): boolean =>
    selected.has(key) && assets.get(key)?.execution === "materializable";
  const parentsOf = (key: AssetKey): AssetKey[] =>
    assets.get(key)?.deps.filter((parent) => parent !== key && isBuildable(parent)) ?? [];
  const isPartitioned = (key: AssetKey): boolean => assets.get(key)?.partitions !== undefined;
  const keys = keysOf(partition);
  const partitionsOf = (key: AssetKey): (string | undefined)[] =>
    isPartitioned(key) ? keys : [undefined];
  const isSameKey = (child: AssetKey, parent: AssetKey): boolean =>
    history.catalogue.asset(child)?.links.find((it) => it.parent === parent)?.link.kind === "same";

  const ordered = upstreamFirst([...selected], parentsOf);
  const tables = ordered.flatMap((key) => history.assets.cachedStatus(key).latest?.table ?? []);
  const isDropped = await readCatalogues(context, tables);
  const judged = new Due(
    history,
    judge,
    configs,
    { root: spec.location.root, codeKeys },
    isDropped,
  );
  const dueKeys = new Set<string | undefined>();
  const dueAs = (
    subject: Subject,
    whyAt: (partition: string | undefined) => Why | undefined,
  ): Decision[] =>
    partitionsOf(subject.asset)
      .flatMap((key): Decision[] => {
        const why = whyAt(key);
        if (why) dueKeys.add(key);
        return why ? [{ ...subject, action: "run", why }] : [];
      })
      .slice(0, 1);
  const due = ordered
    .filter(isBuildable)
    .flatMap((asset) => dueAs({ asset }, (key) => judged.ofAsset(asset, key)));
  const isDue = new Set(due.map(({ asset }) => asset));
  const checkInputs = checkInputsOf(makers);
  const dueChecks = graph.checks
    .filter(({ asset }) => isBuildable(asset))
    .flatMap((check) =>
      dueAs({ asset: check.asset, check: check.name }, (key) =>
        judged.ofCheck(check, checkInputs.get(checkId(check.asset, check.name)) ?? [], key),
      ),
    )
    .filter(({ asset }) => !isDue.has(asset));

  const { decisions, checks } = forecast({
    makers: makers.filter(({ assets }) => assets.every(({ key }) => isBuildable(key))),
    wasTransient: (key) => history.assets.cachedStatus(key).latest?.isTransient ?? false,
    parentsOf,
    isLinkSure: (child, parent) =>
      !isPartitioned(parent) || !isPartitioned(child) || isSameKey(child, parent),
    due: [...due, ...dueChecks],
  });
  const skipped = (asset: AssetKey): Decision => {
    if (!isBuildable(asset)) return { asset, action: "skip", why: { reason: "observed" } };
    const verdict = partitionsOf(asset)
      .map((key) => judge.outdated(asset, key))
      .find(Boolean);
    const behind = verdict?.reason === "ancestor" ? verdict.upstream : undefined;
    const isInCode = codeKeys !== undefined && codeKeyOf(codeKeys, asset).readsOutside;
    const readsOutside = isInCode || configs.get(asset)?.namesVariable === true || undefined;
    return { asset, action: "skip", why: { reason: "fresh", readsOutside, behind } };
  };

  const inRun = ordered.filter((key) => decisions.has(key));
  const isKeyByKey = inRun.every(
    (child) =>
      !isPartitioned(child) ||
      assets
        .get(child)
        ?.deps.every((it) => !decisions.has(it) || (it !== child && isSameKey(child, it))),
  );
  const touched = [...inRun, ...checks.map(({ asset }) => asset)];
  const chosen = touched.some(isPartitioned)
    ? narrowed(partition, isKeyByKey ? dueKeys : undefined)
    : undefined;
  const rerunPlan: RerunPlan = {
    decisions: [...ordered.map((key) => decisions.get(key) ?? skipped(key)), ...dueChecks],
    partition: partitionName(chosen ?? partition),
    notices: outdatedParents(history, judge, assets, selected, keys),
  };
  if (decisions.size === 0) return { plan: rerunPlan };

  const selection: Selection =
    inRun.length > 0 ? { kind: "assets", keys: inRun, checks } : { kind: "checks", checks };
  const divisible = makers.flatMap((maker) => (maker.isDivisible ? maker.assets : []));
  return {
    plan: rerunPlan,
    launch: {
      spec: { ...spec, selection, partition: chosen },
      notices: rerunPlan.notices,
      outdated: {
        plan: rerunPlan,
        decisions,
        assets,
        checkInputs,
        divisible: new Set(divisible.map(({ key }) => key)),
      },
    },
  };
}

/** A few of the assets stand for all, and are refused where the whole selection would be. */
async function partitionFor(
  definitions: LoadedDefinitions,
  spec: RunSpec,
  samples: AssetKey[],
): Promise<PartitionChoice | undefined> {
  const selection: Selection = { kind: "assets", keys: samples };
  const target = await definitions.call("select", { selection, partition: spec.partition });
  return settledPartition(definitions, target, { ...spec, selection });
}

/** Only Dagster's plan tells which resources concern an asset. It is slow, and needless with no config. */
async function configsFor(
  definitions: LoadedDefinitions,
  spec: RunSpec,
): Promise<Map<AssetKey, LaunchConfig>> {
  if (Object.keys(spec.config ?? {}).length === 0 && !spec.configFiles?.length) return new Map();
  const { plan } = await prepare(definitions, spec);
  return new Map(
    plan.steps.flatMap((step) => {
      const config = { hash: configHash(plan, step), namesVariable: namesVariable(plan, step) };
      return step.assets.map((asset) => [asset, config] as const);
    }),
  );
}

/** One run takes one range, so it reaches from the first key that is due to the last. */
function narrowed(
  partition: PartitionChoice | undefined,
  dueKeys: Set<string | undefined> | undefined,
): PartitionChoice | undefined {
  if (partition?.kind !== "range") return partition;
  const due = keysOf(partition).filter((key) => dueKeys?.has(key));
  const [from, to] = [due[0], due.at(-1)];
  return from === undefined || to === undefined ? partition : { kind: "range", from, to };
}

function outdatedParents(
  { catalogue }: History,
  judge: Judge,
  assets: Map<AssetKey, Asset>,
  selected: Set<AssetKey>,
  keys: string[],
): string[] {
  const notices = new Map<AssetKey, string>();
  for (const child of selected) {
    for (const parent of assets.get(child)?.deps ?? []) {
      if (selected.has(parent) || notices.size >= maxNotices) continue;
      const verdict = (catalogue.asset(parent) && keys.length > 0 ? keys : [undefined])
        .map((key) => judge.outdated(parent, key))
        .find(Boolean);
      if (!verdict) continue;
      const advice = `It is not selected, and ${child} reads it as it is. Select *${child} to include it.`;
      notices.set(parent, `${parent} is outdated: ${explainOutdated(verdict)}. ${advice}`);
    }
  }
  return [...notices.values()];
}
