/** Loads the first rows of an asset in a worker that is then ended, so that no lock remains. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import { ProblemError, refusal } from "../../common/protocol/problem-error.ts";
import type { Preview } from "../../common/protocol/runner.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import { within } from "../within.ts";
import type { Project } from "./project.ts";

const previewLimit = { rows: 500, seconds: 30 };

const dataFile = /\.(csv|tsv|parquet|json|jsonl|ndjson)$/i;

export async function preview(
  project: Project,
  request: Site & { asset: AssetKey; partition?: string },
): Promise<Preview> {
  const { asset, runtime, location } = request;
  const { rows } = previewLimit;
  return project.withPython(runtime, async ({ python, env, history }) => {
    const reports = history.assets.history(asset, request.partition).materializations;
    const latest = reports.find(({ observed }) => !observed) ?? reports[0];
    const partition = request.partition ?? latest?.partition;
    const named = latest?.metadata.path?.value;
    const path = typeof named === "string" ? resolve(location.root, named) : "";
    if (dataFile.test(path) && existsSync(path)) {
      const worker = await python.newWorker(env, []);
      const loading = worker.call("previewFile", { path, rows });
      return {
        ...(await bounded(asset, loading).finally(() => python.reaper.dismiss(worker))),
        partition,
      };
    }
    const run = latest?.run ?? latest?.foreignRun;
    // It is tried all the same, since a value may have been stored with no record here.
    const subject = partition === undefined ? asset : `The partition ${partition} of ${asset}`;
    const ifAbsent = latest ? undefined : refusal("preview-never-built", { subject });
    const { hasAllPartitions, ...loaded } = await project.withDefinitions(request, (definitions) =>
      bounded(asset, definitions.call("previewValue", { asset, partition, rows, run }), ifAbsent),
    );
    return { ...loaded, partition: hasAllPartitions ? undefined : partition };
  });
}

async function bounded<Loaded>(
  asset: AssetKey,
  loading: Promise<Loaded>,
  ifAbsent?: Error,
): Promise<Loaded> {
  try {
    if (await within(previewLimit.seconds * 1000, loading)) return await loading;
  } catch (error) {
    const problem = error instanceof ProblemError ? error.problem : undefined;
    // The worker reads a file itself, so a malformed one raises in its frames.
    if (problem?.kind !== "load-failed" && problem?.kind !== "worker-failed") throw error;
    const isAbsent = problem.error.type === "FileNotFoundError";
    if (isAbsent && ifAbsent) throw ifAbsent;
    const code = isAbsent ? "preview-not-built" : "preview-not-loaded";
    throw refusal(code, { asset, cause: errorHeadline(problem.error) });
  }
  throw refusal("preview-too-slow", { asset, seconds: previewLimit.seconds });
}
