/** Groups the chosen partitions into runs, and works out what each run waits for. */
import { unpartitioned } from "../../common/model/partitions.ts";
import type { BackfillPlan } from "../store/backfill-plan.ts";
import { readsItself, type Edge, type Part } from "./parts.ts";

/** One stage's parts. They have the same keys and batch size, so the first speaks for all. */
type Group = [Part, ...Part[]];

interface Batch {
  parts: Part[];
  keys: string[];
}

/** The keys of a parent that each of a part's keys reads. */
interface Input {
  parent: Part;
  reads: (key: string) => string[];
}

/** `parts` come upstream first. */
export async function arrange(parts: Part[], chosen: Map<Part, string[]>): Promise<BackfillPlan> {
  const plan: BackfillPlan = { stages: [], runs: [] };
  const stageOf = new Map<Part, number>();
  const runsOf = new Map(parts.map((part) => [part, new Map<string, number>()]));

  for (const group of groupsOf(parts.filter((part) => chosen.get(part)?.length))) {
    const stage = plan.stages.length;
    const edges = group.flatMap(({ edges }) => edges);
    const whole = edges.filter(({ kind }) => kind === "all");
    // With two dimensions, each region has its own line of days, which the mapping finds.
    const isChain = readsItself(group[0]) && !group[0].multi;
    plan.stages.push({
      assets: group.flatMap(({ assets }) => assets),
      reads: [...new Set(edges.map(({ asset }) => asset))],
      after: [...new Set(whole.flatMap(({ parent }) => stageOf.get(parent) ?? []))],
      sequential: readsItself(group[0]),
    });

    const isWaitedFor = (part: Part, { kind, parent }: Edge): boolean =>
      kind !== "all" && (parent === part ? !isChain : stageOf.has(parent));
    const inputs = new Map<Part, Input[]>();
    for (const part of group) {
      const waitedFor = part.edges.filter((edge) => isWaitedFor(part, edge));
      inputs.set(
        part,
        await Promise.all(waitedFor.map((edge) => inputOf(edge, chosen.get(part) ?? []))),
      );
    }

    for (const { parts: members, keys } of batchesOf(group, chosen)) {
      const number = plan.runs.length;
      const needs = new Set(isChain && plan.runs.at(-1)?.stage === stage ? [number - 1] : []);
      for (const { parent, reads } of members.flatMap((part) => inputs.get(part) ?? [])) {
        for (const read of keys.flatMap(reads)) {
          const needed = runsOf.get(parent)?.get(read);
          if (needed !== undefined) needs.add(needed);
        }
      }
      for (const part of members) for (const key of keys) runsOf.get(part)?.set(key, number);
      plan.runs.push({
        stage,
        assets: members.length < group.length ? members.flatMap(({ assets }) => assets) : undefined,
        partitions: keys.filter((key) => key !== unpartitioned),
        needs: [...needs],
      });
    }
    for (const part of group) stageOf.set(part, stage);
  }
  return plan;
}

/** A part that cannot share a run with a parent lies deeper, and only parts of one depth share. */
function groupsOf(parts: Part[]): Group[] {
  const depths = new Map<Part, number>();
  const kinds = new Map(
    parts.map((part) => [
      part,
      JSON.stringify([part.set, part.batch, readsItself(part) && part.name]),
    ]),
  );
  for (const part of parts) {
    const below = part.edges.map(({ parent, kind }) => {
      const shares = kind === "same" && kinds.get(parent) === kinds.get(part);
      return (depths.get(parent) ?? -1) + Number(!shares);
    });
    depths.set(part, Math.max(0, ...below));
  }
  const byDepth = parts.toSorted((a, b) => (depths.get(a) ?? 0) - (depths.get(b) ?? 0));
  const groups = Map.groupBy(
    byDepth,
    (part) => `${depths.get(part) ?? 0} ${kinds.get(part) ?? ""}`,
  );
  return [...groups.values()] as Group[];
}

/** A batch holds neighbouring keys for which the same parts were chosen. */
function batchesOf(group: Group, chosen: Map<Part, string[]>): Batch[] {
  const [{ keys, batch: limit, multi }] = group;
  const wanted = new Map(group.map((part) => [part, new Set(chosen.get(part))]));
  // A range over two dimensions is taken to mean a rectangle, so a batch stays within one line.
  const lineOf = (key: string): string => (multi ? key.slice(0, key.indexOf("|")) : "");
  const batches: Batch[] = [];
  let open: Batch | undefined;
  for (const key of keys.keys) {
    const parts = group.filter((part) => wanted.get(part)?.has(key));
    const fits = (batch: Batch): boolean =>
      batch.keys.length < limit &&
      lineOf(batch.keys[0] ?? "") === lineOf(key) &&
      batch.parts.length === parts.length &&
      batch.parts.every((part, index) => part === parts[index]);
    if (parts.length === 0) open = undefined;
    else if (open && fits(open)) open.keys.push(key);
    else batches.push((open = { parts, keys: [key] }));
  }
  return batches;
}

async function inputOf(edge: Edge, keys: string[]): Promise<Input> {
  const { parent } = edge;
  if (edge.kind !== "mapped") return { parent, reads: (key) => [key] };
  const reads = await edge.mapping.upstream(keys);
  const byKey = new Map(keys.map((key, index) => [key, reads[index]]));
  return { parent, reads: (key) => byKey.get(key) ?? [] };
}
