/** Values that the extension is asked for once and then keeps up to date. */
import { useQuery, type QueryKey } from "@tanstack/react-query";
import { useMemo } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { TriggerStatus } from "../../common/model/trigger.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import type { Focus, Page, Workspace } from "../../common/protocol/webview.ts";
import { extension, onExtension } from "./connection.ts";
import { queryClient, refresh } from "./queries.ts";

export type Statuses = ReadonlyMap<AssetKey, AssetStatus>;

/** An event is newer than the reply to any read that it overtook. */
function receive(queryKey: QueryKey, value: unknown): void {
  void queryClient.cancelQueries({ queryKey }, { revert: false, silent: true });
  queryClient.setQueryData(queryKey, value);
}

onExtension("onPage", (page) => {
  // Asking for the same form or preview again brings it up to date with the code.
  const isSame = JSON.stringify(page) === JSON.stringify(queryClient.getQueryData(["page"]));
  if (page.kind === "launch" || (isSame && page.kind === "preview")) refresh(["code"]);
  receive(["page"], page);
});
onExtension("onFocus", (focus) => receive(["focus"], focus));
onExtension("onWorkspace", (workspace) => receive(["workspace"], workspace));
onExtension("onTriggers", (triggers) => receive(["triggers"], triggers));
onExtension("onAssetStatuses", ({ root, assets }) => receive(["statuses", root], assets));

export const usePage = (): Page | undefined => useLive(["page"], () => extension.page());
export const useFocus = (): Focus | undefined => useLive(["focus"], () => extension.focus());
export const useWorkspace = (): Workspace | undefined =>
  useLive(["workspace"], () => extension.workspace());
export const useTriggers = (): TriggerStatus[] | undefined =>
  useLive(["triggers"], () => extension.triggers());

export function useStatuses(root: string): Statuses {
  const statuses = useLive(["statuses", root], () => extension.assetStatuses(root));
  return useMemo(() => new Map(statuses?.map((status) => [status.key, status])), [statuses]);
}

export function findLocation(
  locations: AnalysedLocation[],
  wanted: CodeLocation | undefined,
): AnalysedLocation | undefined {
  return wanted && locations.find(({ location }) => locationId(location) === locationId(wanted));
}

function useLive<Value>(
  queryKey: QueryKey,
  read: () => Promise<Value | undefined>,
): Value | undefined {
  // A page that is asked for again must be a new object, though it is an equal one.
  const { data } = useQuery({
    queryKey,
    queryFn: async () => (await read()) ?? null,
    structuralSharing: false,
  });
  return data ?? undefined;
}
