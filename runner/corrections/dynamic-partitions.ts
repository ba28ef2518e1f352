/** Adds and deletes the keys of dynamic partitions. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import {
  faultOfKey,
  type Addition,
  type Deletion,
  type DynamicSet,
} from "../../common/model/corrections.ts";
import type { Selection } from "../../common/model/run.ts";
import type { KeysRequest } from "../../common/protocol/corrections.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import type { Project } from "../project/project.ts";
import type { History } from "../store/history.ts";
import { trackOf } from "../store/partitions/subjects.ts";
import { correcting, type Correcting } from "./correcting.ts";

export function dynamicSets(
  project: Project,
  { selection, ...site }: Site & { selection?: Selection },
): Promise<DynamicSet[]> {
  return project.withDefinitions(site, async (definitions, _, { python }) =>
    python.dagsterVersion.startsWith("0.") ? [] : definitions.call("dynamicSets", { selection }),
  );
}

export function addPartitions(project: Project, request: KeysRequest): Promise<Addition> {
  return correcting(project, request.runtime, async (context) => {
    const set = await setNamed(project, request);
    const keys = [...new Set(request.keys)];
    for (const key of keys) {
      const cause = faultOfKey(key, set);
      if (cause) throw refusal("invalid-partition-key", { key: JSON.stringify(key), cause });
    }
    const known = new Set(set.keys);
    const added = keys.filter((key) => !known.has(key));
    await context.write((clerk) => clerk.call("addPartitions", { name: set.name, keys: added }));
    return { set: set.name, added, existing: keys.filter((key) => known.has(key)) };
  });
}

export function previewDeletion(project: Project, request: KeysRequest): Promise<Deletion> {
  return correcting(project, request.runtime, (context) => plan(project, context, request));
}

export function deletePartitions(project: Project, request: KeysRequest): Promise<Deletion> {
  return correcting(project, request.runtime, async (context) => {
    const deletion = await plan(project, context, request);
    const { set: name, keys } = deletion;
    await context.write((clerk) => clerk.call("deletePartitions", { name, keys }));
    return deletion;
  });
}

async function plan(
  project: Project,
  { history, catchUp, python }: Correcting,
  request: KeysRequest,
): Promise<Deletion> {
  const { name, keys: choices } = await setNamed(project, request);
  const [keys, known] = [new Set(request.keys), new Set(choices)];
  const key = request.keys.find((each) => !known.has(each));
  if (key !== undefined)
    throw refusal("unknown-dynamic-partition", { name, key }, { given: key, choices });
  await catchUp.now(python);
  return { set: name, keys: [...keys], assets: losses(history, name, keys) };
}

/** Refuses to take a partition from under a run or a backfill. */
function losses(history: History, name: string, keys: Set<string>): Deletion["assets"] {
  const { catalogue, cells, activity } = history;
  const lost = new Map<AssetKey, Deletion["assets"][number]>();
  for (const location of catalogue.locations) {
    const { sets, assets, jobs } = location.layout;
    const users = [
      ...assets.map(({ key, set }) => ({ set, label: key, subject: { asset: key } })),
      ...jobs.map(({ name, set }) => ({ set, label: name, subject: { job: trackOf(name) } })),
    ];
    for (const { set, label, subject } of users) {
      const [names = [], all] = [sets[set]?.dynamic, location.keys(set)];
      if (!names.includes(name) || !all) continue;
      const isLost = (partition: string): boolean =>
        (names.length > 1 ? partition.split("|") : [partition]).some(
          (part, dimension) => names[dimension] === name && keys.has(part),
        );
      if (activity.on(subject).some(({ partitions }) => [...partitions].some(isLost)))
        throw refusal("record-in-use", { name: label });
      if (!("asset" in subject)) continue;
      const results = cells.results(subject, all).filter((_, at) => isLost(all.keys[at] ?? ""));
      const materialized = results.filter((result) => result > 0).length;
      lost.set(subject.asset, { ...subject, partitions: results.length, materialized });
    }
  }
  return [...lost.values()];
}

async function setNamed(project: Project, request: KeysRequest): Promise<DynamicSet> {
  const { runtime, location, set: name } = request;
  const sets = await dynamicSets(project, { runtime, location });
  const usersOf = ({ assets, jobs }: DynamicSet): string[] => [...assets, ...jobs];
  const namesOf = (some: DynamicSet[]): string[] => some.map((set) => set.name);
  const used = sets.filter((set) => usersOf(set).includes(name));
  const found = sets.find((set) => set.name === name) ?? (used.length === 1 ? used[0] : undefined);
  if (found) return found;
  if (used.length > 0) throw refusal("several-dynamic-sets", { name, sets: namesOf(used) });
  if (sets.length === 0) throw refusal("no-dynamic-sets");
  const slip = { given: name, choices: [...namesOf(sets), ...sets.flatMap(usersOf)] };
  throw refusal("unknown-dynamic-set", { name, sets: namesOf(sets) }, slip);
}
