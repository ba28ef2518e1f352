import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import { declaredLocations } from "../../common/project/declared.ts";
import { dgMembersOf, dgWorkspaceOf } from "../../common/project/dg-workspace.ts";
import { projectFiles } from "../client/folders.ts";

/** The locations that `dagster dev` or `dg dev` would load with this one. */
export function othersBeside(location: CodeLocation): CodeLocation[] {
  const workspace = dgWorkspaceOf(projectFiles, location.root);
  const roots = workspace ? dgMembersOf(projectFiles, workspace) : [location.root];
  const all = roots.flatMap((root) => declaredLocations(projectFiles, root).locations);
  const others = all.filter((each) => locationId(each) !== locationId(location));
  return others.length < all.length ? others : [];
}
