/** The graphs that the editor would show, for a client that looks once. None of the user's code runs. */
import { groupBy } from "../../common/collections.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { withSession, type SessionPlace } from "../connection/session.ts";
import { hasStoredHistory } from "../locations/history.ts";
import { Snapshots } from "./snapshots.ts";

export interface GraphRequest extends Omit<SessionPlace, "root"> {
  folder: string;
  locations: CodeLocation[];
}

export async function readGraphs({ folder, locations, ...place }: GraphRequest): Promise<Graph[]> {
  const snapshots = new Snapshots();
  const { completeGraph } = snapshots;
  const stored = fetchSnapshots(snapshots, locations, place);
  const workspace = await openWorkspace({ folders: [folder], locations, completeGraph });
  const [only, other] = workspace.locations;
  const isUnreadable = only && !other && only.modules().size === 0;
  await stored;

  const [unknown] = isUnreadable ? only.graph.unknown : [];
  if (unknown) throw refusal("unreadable-definitions", { cause: unknown.reason });
  return workspace.locations.map(({ graph }) => graph);
}

/** Without a snapshot, what source cannot tell is shown as unknown, so a failure here is passed over. */
export async function fetchSnapshots(
  snapshots: Snapshots,
  locations: CodeLocation[],
  place: Omit<SessionPlace, "root">,
): Promise<void> {
  const reading = [...groupBy(locations, ({ root }) => root)]
    .filter(([root]) => hasStoredHistory(root))
    .map(([root, own]) =>
      withSession({ ...place, root }, async ({ calls }) => {
        for (const location of own)
          snapshots.update({ location, ...(await calls.snapshot(location)) });
      }),
    );
  await Promise.allSettled(reading);
}
