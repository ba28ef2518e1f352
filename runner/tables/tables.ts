/** Makes a copy of an asset's present value. Only an action of the user's may lead here. */
import { statSync } from "node:fs";
import { join } from "node:path";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Materialization } from "../../common/model/asset-status.ts";
import type { InstanceId } from "../../common/model/instance.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import { copyLimits, type TableCopy } from "../../common/model/table-copy.ts";
import { ProblemError, refusal } from "../../common/protocol/problem-error.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import type { ValueRequest } from "../../common/protocol/tables.ts";
import { stampFrom } from "../client/stamps.ts";
import type { Context, Project } from "../project/project.ts";
import { within } from "../within.ts";
import type { Delivery } from "./contract.ts";
import { Copies, copiesFolder, type CopyRecord } from "./copies.ts";
import { bringFile, bringFolder, formatOf, namedPath } from "./data-files.ts";
import { EngineProcess } from "./engine-process.ts";
import { Loaders, type LoadingCode } from "./loaders.ts";
import { removeExpiredCopies } from "./expiry.ts";

const sweepEveryMs = 600_000;

interface Delivered {
  delivery: Delivery;
  source: string;
  origins: string[];
  isPlain?: boolean;
  hasLabels?: boolean;
  hasAllPartitions?: boolean;
}

interface Loading {
  loaders: Loaders;
  code: LoadingCode;
}

/** With no `code`, the value is loaded by the saved files as they are now. */
export type CopyOf = (
  value: Pick<ValueRequest, "asset" | "partition">,
  code?: LoadingCode,
) => Promise<TableCopy>;

export class Tables {
  readonly engine: EngineProcess;
  private readonly project: Project;
  private opened?: Copies;

  constructor(project: Project) {
    this.project = project;
    this.engine = new EngineProcess(() => this.copies.prepareFolder());
    setInterval(() => this.sweep(), sweepEveryMs).unref();
  }

  /** They are read from the disk only for a runner that has a use for them. */
  get copies(): Copies {
    return (this.opened ??= new Copies(join(this.project.dataFolder, copiesFolder)));
  }

  /** Removes the old copies of all projects. Nobody waits for it. */
  sweep(): void {
    this.opened?.sweep();
    void removeExpiredCopies(this.project.dataFolder);
  }

  /** An earlier copy serves if the value is known to be the same. Throws a refusal if there is none. */
  copyOf(request: ValueRequest): Promise<TableCopy> {
    return this.copying(request, (copyOf) => copyOf(request));
  }

  /** For several copies, which can then share their processes. None is left once this answers. */
  async copying<Result>(
    site: Site,
    work: (copyOf: CopyOf) => Promise<Result>,
    unwanted?: AbortSignal,
  ): Promise<Result> {
    const loaders = new Loaders(unwanted);
    const present: LoadingCode = { lend: (use) => this.project.withDefinitions(site, use) };
    try {
      return await work(async ({ asset, partition }, code = present) => {
        unwanted?.throwIfAborted();
        return this.copy({ ...site, asset, partition }, { loaders, code });
      });
    } finally {
      await loaders.close();
    }
  }

  private copy(request: ValueRequest, loading: Loading): Promise<TableCopy> {
    const { asset, runtime, location } = request;
    this.engine.warm();
    return this.project.withPython(runtime, async (context) => {
      const reports = context.history.assets.history(asset, request.partition).materializations;
      const latest = reports.find(({ observed }) => !observed) ?? reports[0];
      const partition = request.partition ?? latest?.partition;
      const asked = JSON.stringify([
        context.id,
        location,
        asset,
        partition,
        latest?.at,
        runtime.python,
      ]);
      const [same] = this.copies.find((it) => it.request === asked && isUnchanged(it));
      if (same) return this.copies.use(same.id);

      return this.copies.add(async (id, folder) => {
        const at = Date.now();
        const {
          delivery,
          source,
          origins,
          isPlain = false,
          hasLabels,
          hasAllPartitions,
        } = await this.deliver(context, loading, { ...request, partition }, latest, folder);
        const { rows, columns: all } = await this.engine.call("adopt", {
          id,
          source,
          asset,
          ...delivery,
        });
        const columns = hasLabels ? all.slice(0, -1) : all;
        const shown = hasAllPartitions ? undefined : partition;
        return {
          copy: { id, asset, partition: shown, source, columns, rows, isPlain, hasLabels, at },
          instance: context.id,
          request: asked,
          origins: stampedBefore(origins, at),
        };
      });
    });
  }

  forget(instance: InstanceId, assets: AssetKey[]): void {
    const wiped = new Set(assets);
    const found = this.copies.find((it) => it.instance === instance && wiped.has(it.copy.asset));
    for (const { id } of found) this.copies.remove(id);
    // It may hold some of their rows.
    if (found.length > 0) this.engine.endIfIdle();
  }

  private async deliver(
    { python, env }: Context,
    { loaders, code }: Loading,
    request: ValueRequest,
    latest: Materialization | undefined,
    folder: string,
  ): Promise<Delivered> {
    const { asset, partition, location } = request;
    const destination = { asset, folder, cells: copyLimits.cells, size: copyLimits.size };
    const path = namedPath(location.root, latest);
    const format = path && formatOf(path);
    if (format) {
      const file = { source: path, origins: [path] };
      if (format !== "json") {
        const bringing =
          format === "parquet-folder"
            ? bringFolder(asset, path, folder)
            : bringFile(asset, path, folder).then(() => [path]);
        const origins = await bringing.catch((error: unknown) => {
          if (error instanceof ProblemError) throw error;
          throw refusal("table-unreadable", {
            source: path,
            cause: `${(error as Error).message}.`,
          });
        });
        return { ...file, origins, delivery: { kind: format } };
      }
      const worker = await python.newWorker(env, []);
      const loading = bounded(asset, worker.call("copyJsonFile", { path, destination }));
      const { isPlain, ...written } = await loading.finally(() => python.reaper.dismiss(worker));
      return { ...file, isPlain, delivery: { kind: "worker", ...written } };
    }
    const run = latest?.run ?? latest?.foreignRun;
    // It is tried all the same, since a value may have been stored with no record here.
    const subject = partition === undefined ? asset : `The partition ${partition} of ${asset}`;
    const ifAbsent = latest ? undefined : refusal("preview-never-built", { subject });
    const ifFailed = latest?.isTransient ? refusal("preview-transient", { asset }) : undefined;
    const asked = { destination, partition, run, path, since: code.since };
    const { columns, csvTypes, ...loaded } = await loaders.load(code, (it) =>
      bounded(asset, it.call("copyValue", asked), { ifAbsent, ifFailed }),
    );
    return { ...loaded, delivery: { kind: "worker", columns, csvTypes } };
  }
}

/** A program can put back the time of a file's last write, but not that of its last change. */
function changesOf(files: string[]): { stamp: string; last: number } {
  const found = files.map((file) => statSync(file, { throwIfNoEntry: false }));
  return {
    stamp: found.map(stampFrom).join(),
    last: found.reduce((last, it) => Math.max(last, it?.ctimeMs ?? 0), 0),
  };
}

/** Nothing vouches for a file that changed while it was read. File times lag by a clock tick. */
function stampedBefore(files: string[], time: number): CopyRecord["origins"] {
  const tickMs = 20;
  const { stamp, last } = changesOf(files);
  return files.length > 0 && last < time - tickMs ? { files, stamp } : undefined;
}

function isUnchanged({ origins }: CopyRecord): boolean {
  return origins !== undefined && changesOf(origins.files).stamp === origins.stamp;
}

async function bounded<Loaded>(
  asset: AssetKey,
  loading: Promise<Loaded>,
  { ifAbsent, ifFailed }: { ifAbsent?: Error; ifFailed?: Error } = {},
): Promise<Loaded> {
  try {
    if (await within(copyLimits.seconds * 1000, loading)) return await loading;
  } catch (error) {
    const problem = error instanceof ProblemError ? error.problem : undefined;
    // The worker reads a file itself, so a malformed one raises in its frames.
    if (problem?.kind !== "load-failed" && problem?.kind !== "worker-failed") throw error;
    if (ifFailed) throw ifFailed;
    const isAbsent = problem.error.type === "FileNotFoundError";
    if (isAbsent && ifAbsent) throw ifAbsent;
    const code = isAbsent ? "preview-not-built" : "preview-not-loaded";
    throw refusal(code, { asset, cause: errorHeadline(problem.error) });
  }
  throw refusal("preview-too-slow", { asset, seconds: copyLimits.seconds });
}
