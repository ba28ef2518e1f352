import type { Selection } from "../../common/model/run.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { LoadedDefinitions } from "../python/roles.ts";

/** Gives assets by key and a job by name, so that the selection can be read without Python. */
export async function settleSelection(
  definitions: LoadedDefinitions,
  selection: Selection,
): Promise<Selection> {
  if (selection.kind === "checks") throw refusal("checks-without-assets");
  if (selection.kind !== "job")
    return { kind: "assets", keys: await definitions.call("selectAssets", { selection }) };
  return { ...selection, name: (await definitions.call("select", { selection })).job };
}
