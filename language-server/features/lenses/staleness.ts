/** The lenses of an outdated asset: one says why and leads to the edit, and one brings it up to date. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { AssetStatus } from "../../../common/model/asset-status.ts";
import type { CodeLocation } from "../../../common/model/code-location.ts";
import { describeOutdated, editedPlace } from "../../../common/model/outdated.ts";
import type { RunSpec } from "../../../common/model/run.ts";
import { stalenessOf } from "../core/statuses.ts";
import { action, title, type Action, type LensContext } from "./lens.ts";

export function stalenessActions(location: CodeLocation, status: AssetStatus): Action[] {
  const outdated = stalenessOf(status);
  if (!outdated) return [];
  const [words, place] = [describeOutdated(outdated), editedPlace(outdated)];
  const text = title(words, "history");
  return [
    place
      ? action(text, "daglens.showEdit", place)
      : action(text, "daglens.showAsset", { location, asset: status.key }),
  ];
}

/** For assets that can share a run. */
export function updateActions({ location, statuses }: LensContext, keys: AssetKey[]): Action[] {
  const outdated = keys.filter((key) => {
    const status = statuses.of(location.root, key);
    return status && stalenessOf(status);
  });
  if (outdated.length === 0) return [];
  const spec: RunSpec = { location, selection: { kind: "assets", keys } };
  const words =
    keys.length > 1 ? `Materialize ${outdated.length} outdated` : "Materialize outdated";
  return [action(title(words, "sync"), "daglens.launchOutdated", { spec, withUpstream: true })];
}
