/** From what is due, works out what else a run must build, or may have to. It has no store. */
import { groupBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { checkId } from "../../common/model/code-key.ts";
import type { CheckKey } from "../../common/model/graph.ts";
import {
  subjectOf,
  subjectsOf,
  type Decision,
  type Subject,
  type Why,
} from "../../common/model/rerun.ts";
import type { Maker } from "../python/contract/runs.ts";
import type { CheckInputs } from "../runs/gate.ts";

export interface Situation {
  makers: Maker[];
  /** Those within the selection. */
  parentsOf: (asset: AssetKey) => AssetKey[];
  /** Whether rebuilding the parent is sure to touch what the child reads. */
  isLinkSure: (child: AssetKey, parent: AssetKey) => boolean;
  /** Whether its last build showed that its IO manager keeps nothing for a later run. */
  wasTransient: (asset: AssetKey) => boolean;
  due: Decision[];
}

export interface Forecast {
  /** By subject. What has none stays out of the run. */
  decisions: Map<string, Decision>;
  checks: CheckKey[];
}

export function forecast(situation: Situation): Forecast {
  const { makers, parentsOf, isLinkSure, wasTransient, due } = situation;
  const made = new Map(makers.flatMap(({ assets }) => assets.map((each) => [each.key, each])));
  const children = groupBy(
    [...made.keys()].flatMap((child) => parentsOf(child).map((parent) => ({ child, parent }))),
    ({ parent }) => parent,
  );
  const checksOf = groupBy(
    makers.flatMap(({ checks }) => checks),
    ({ asset }) => asset,
  );
  const checksReading = groupBy(
    makers.flatMap((maker) => maker.checkInputs),
    ({ input }) => input,
  );
  const checkInputs = checkInputsOf(makers);
  const makerOf = new Map(
    makers.flatMap((maker) => membersOf(maker).map((member) => [subjectOf(member), maker])),
  );

  const decisions = new Map<string, Decision>();
  const pending: Decision[] = [];
  const joined = new Map<Maker, Decision["action"]>();
  const add = (decision: Decision): void => {
    const known = decisions.get(subjectOf(decision));
    if (known?.action === "run" || known?.action === decision.action) return;
    decisions.set(subjectOf(decision), decision);
    pending.push(decision);
  };
  due.forEach(add);
  for (const { asset, check, action } of pending) {
    const subject = subjectOf({ asset, check });
    const maker = makerOf.get(subject);
    if (maker && !maker.isDivisible && joined.get(maker) !== action) {
      joined.set(maker, action);
      const why: Why = { reason: "sibling", sibling: subject };
      for (const member of membersOf(maker)) add({ ...member, action, why });
    }
    const others = checkInputs.get(subject) ?? [];
    // Whether its reader runs is known only once it is too late to build this.
    for (const input of check === undefined ? (made.get(asset)?.loads ?? []) : [asset, ...others]) {
      const isRedundant =
        input === asset && check !== undefined && decisions.has(asset) && action === "maybe";
      const isLost = made.has(input) && (made.get(input)?.isInMemory || wasTransient(input));
      if (isLost && !isRedundant)
        add({ asset: input, action: "run", why: { reason: "in-memory", reader: subject } });
    }
    if (check !== undefined) continue;

    for (const { name } of checksOf.get(asset) ?? []) {
      add({
        asset,
        check: name,
        action,
        why: { reason: "upstream", upstream: asset, loads: true },
      });
    }
    for (const reader of checksReading.get(asset) ?? []) {
      const why: Why = { reason: "upstream", upstream: asset, loads: true };
      add({ asset: reader.asset, check: reader.name, action, why });
    }
    for (const { child } of children.get(asset) ?? []) {
      const loads = made.get(child)?.loads.includes(asset) ?? false;
      const isSure = action === "run" && !loads && isLinkSure(child, asset);
      const why: Why = { reason: "upstream", upstream: asset, loads };
      add({ asset: child, action: isSure ? "run" : "maybe", why });
    }
  }
  const checks = [...decisions.values()].flatMap(({ asset, check: name }) =>
    name === undefined ? [] : [{ asset, name }],
  );
  return { decisions, checks };
}

export function checkInputsOf(makers: Maker[]): CheckInputs {
  const byCheck = groupBy(
    makers.flatMap(({ checkInputs }) => checkInputs),
    ({ asset, name }) => checkId(asset, name),
  );
  return new Map([...byCheck].map(([id, reads]) => [id, reads.map(({ input }) => input)]));
}

function membersOf({ assets, checks }: Maker): Subject[] {
  return subjectsOf({ assets: assets.map(({ key }) => key), checks });
}
