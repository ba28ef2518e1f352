/** Why an asset is outdated, with a link to each edit and to the asset upstream. */
import { Fragment, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { describeCodeChange } from "../../common/model/code-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import {
  describeOutdated,
  editedPlace,
  placeOfChange,
  type EditedPlace,
  type Outdated,
} from "../../common/model/outdated.ts";
import { invoke } from "../extension-link/actions.ts";
import { Link } from "../parts/link.tsx";

export function OutdatedReason(props: { location: CodeLocation; outdated: Outdated }): ReactNode {
  const { location, outdated } = props;
  const words = describeOutdated(outdated);
  const toAsset = (asset: AssetKey): ReactNode => (
    <Link title={`Show ${asset}`} onPress={() => invoke("daglens.showAsset", { location, asset })}>
      {words}
    </Link>
  );
  if (outdated.reason === "input") return toAsset(outdated.upstream);
  if (outdated.reason === "ancestor") {
    return (
      <>
        {toAsset(outdated.upstream)} (
        <OutdatedReason location={location} outdated={outdated.cause} />)
      </>
    );
  }
  if (outdated.reason === "config" || outdated.changes.length === 0)
    return <Edit place={editedPlace(outdated)} words={words} />;
  return (
    <>
      {outdated.changes.map((change, index) => (
        <Fragment key={index}>
          {index > 0 && ", "}
          <Edit place={placeOfChange(outdated.root, change)} words={describeCodeChange(change)} />
        </Fragment>
      ))}
      {outdated.more && `, and ${outdated.more} more`}
    </>
  );
}

function Edit({ place, words }: { place: EditedPlace | undefined; words: string }): ReactNode {
  if (!place) return words;
  return (
    <Link title="Show the edit" onPress={() => invoke("daglens.showEdit", place)}>
      {words}
    </Link>
  );
}
