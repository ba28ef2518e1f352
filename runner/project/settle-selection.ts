import type { Selection } from "../../common/model/run.ts";
import { refusal } from "../problem-error.ts";
import type { Worker } from "../python/worker.ts";

/** Gives assets by key and a job by name, so that the selection can be read without Python. */
export async function settleSelection(host: Worker, selection: Selection): Promise<Selection> {
  if (selection.kind === "checks")
    throw refusal("Choose assets or a job. Checks come with their assets.");
  if (selection.kind !== "job")
    return { kind: "assets", keys: await host.call("selectAssets", { selection }) };
  return { ...selection, name: (await host.call("select", { selection })).job };
}
