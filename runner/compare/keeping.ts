/** Copies the values that a run is about to replace. */
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Materialization } from "../../common/model/asset-status.ts";
import type { ComparedValue } from "../../common/model/comparison.ts";
import { keysOf, type RunSpec } from "../../common/model/run.ts";
import type { TableCopy } from "../../common/model/table-copy.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import { refusedOutcome, type Outcome, type Problem } from "../../common/protocol/problem.ts";
import type { RefusalCode } from "../../common/protocol/refusals.ts";
import type { Runtime, Site } from "../../common/protocol/runtime.ts";
import { outcomeOf } from "../outcomes.ts";
import type { Runner } from "../runner.ts";
import { settledPartition } from "../runs/prepare.ts";
import type { CopyOf } from "../tables/tables.ts";
import { formatOf, namedPath } from "../tables/data-files.ts";
import type { History } from "../store/history.ts";

interface OldCopy {
  /** Undefined before a first build. */
  old: Outcome<TableCopy | undefined>;
  release: () => void;
}

export interface KeptValue extends ComparedValue, OldCopy {
  /** That of the latest materialization, by which a rebuild is told. */
  builtAt: number | undefined;
  /** The data file that the old value was, which other partitions may name too. */
  file: string | undefined;
}

export interface Kept {
  site: Site;
  spec: RunSpec;
  history: History;
  values: KeptValue[];
}

/** Each copy has a whole value in memory. */
export const sideBySide = pLimit(Math.min(4, Math.max(2, availableParallelism())));

/** These refuse a value that is there. */
const overLimit: RefusalCode[] = [
  "copy-too-large",
  "copy-too-many-cells",
  "preview-too-large",
  "preview-too-slow",
];

export async function keepValues(
  runner: Runner,
  { runtime, spec, only }: { runtime: Runtime; spec: RunSpec; only?: AssetKey[] },
  unwanted: AbortSignal,
): Promise<Kept> {
  const site = { runtime, location: spec.location };
  const { assets, partitions, history } = await runner.project.withDefinitions(
    site,
    async (definitions, graph, { history, catchUp, python }) => {
      // Another tool's run may have written the present value, and named its file.
      await catchUp.now(python);
      const { selection, partition } = spec;
      const target = await definitions.call("select", { selection, partition });
      const settled = await settledPartition(definitions, target, spec);
      const selected = new Set(target.assets);
      const built = new Map(
        graph.assets
          .filter(({ key, execution }) => selected.has(key) && execution === "materializable")
          .filter(({ key }) => only?.includes(key) ?? true)
          .map((asset) => [asset.key, asset]),
      );
      return {
        history,
        assets: upstreamFirst([...built.values()], ({ deps }) =>
          deps.flatMap((key) => built.get(key) ?? []),
        ),
        partitions: keysOf(settled),
      };
    },
  );

  const copied = new Map<string, Promise<OldCopy>>();
  const keep = async (copyOf: CopyOf, value: ComparedValue): Promise<KeptValue> => {
    const builtAt = lastBuilt(history, value)?.at;
    const file = dataFileOf({ site, history }, value);
    const name = JSON.stringify([value.asset, file ?? [value.partition]]);
    const copying = copied.get(name) ?? sideBySide(() => keepCopy(runner, copyOf, value, builtAt));
    copied.set(name, copying);
    return { ...value, builtAt, file, ...(await copying) };
  };
  const values = await runner.tables.copying(
    site,
    (copyOf) =>
      Promise.all(
        assets.map(async ({ key: asset, partitions: partitioning }) => {
          const [partition, ...others] = partitioning ? partitions : [];
          const first = await keep(copyOf, { asset, partition });
          // One table of dbt's or dlt's holds them all.
          const isWhole =
            first.old.ok && first.old.value && first.old.value.partition === undefined;
          const rest = (isWhole ? [] : others).map((partition) =>
            keep(copyOf, { asset, partition }),
          );
          return [first, ...(await Promise.all(rest))];
        }),
      ),
    unwanted,
  );
  return { site, spec, history, values: values.flat() };
}

async function keepCopy(
  { tables }: Runner,
  copyOf: CopyOf,
  value: ComparedValue,
  builtAt: number | undefined,
): Promise<OldCopy> {
  const release = (): void => undefined;
  if (!tables.copies.hasRoomToHold) return { old: refusedOutcome("no-room-to-compare"), release };
  const old = await outcomeOf(() => copyOf(value));
  // A database answers for a partition that was never built with no rows.
  const isAbsent = old.ok ? old.value.rows === 0 : !isOverLimit(old.problem);
  if (isAbsent && builtAt === undefined) return { old: { ok: true, value: undefined }, release };
  return { old, release: old.ok ? tables.copies.hold(old.value.id) : release };
}

function isOverLimit(problem: Problem): boolean {
  return problem.kind === "refused" && overLimit.includes(problem.code);
}

export function lastBuilt(
  history: History,
  { asset, partition }: ComparedValue,
): Materialization | undefined {
  return history.assets.history(asset, partition).materializations.find((it) => !it.observed);
}

export function dataFileOf(
  { site, history }: Pick<Kept, "site" | "history">,
  value: ComparedValue,
): string | undefined {
  const path = namedPath(site.location.root, lastBuilt(history, value));
  return path !== undefined && formatOf(path) ? path : undefined;
}
