/** The lens that says why an asset is outdated, and leads to the edit. */
import type { AssetStatus } from "../../../common/model/asset-status.ts";
import type { CodeLocation } from "../../../common/model/code-location.ts";
import { describeOutdated, editedPlace } from "../../../common/model/outdated.ts";
import { stalenessOf } from "../core/statuses.ts";
import { action, title, type Action } from "./lens.ts";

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
