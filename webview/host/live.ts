/** Values that the host is asked for once and then keeps up to date. */
import { useEffect, useMemo, useState } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { TriggerStatus } from "../../common/model/trigger.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import type { Focus, Page, Workspace } from "../../common/protocol/webview.ts";
import { host, onHost } from "./connection.ts";

export type Statuses = ReadonlyMap<AssetKey, AssetStatus>;

interface Source<Value> {
  ask(): Promise<Value | undefined>;
  listen(receive: (value: Value) => void): { dispose(): void };
}

const page: Source<Page> = { ask: () => host.page(), listen: (to) => onHost("onPage", to) };
const focus: Source<Focus> = { ask: () => host.focus(), listen: (to) => onHost("onFocus", to) };
const workspace: Source<Workspace> = {
  ask: () => host.workspace(),
  listen: (to) => onHost("onWorkspace", to),
};
const triggers: Source<TriggerStatus[]> = {
  ask: () => host.triggers(),
  listen: (to) => onHost("onTriggers", to),
};

export const usePage = (): Page | undefined => useLive(page);
export const useFocus = (): Focus | undefined => useLive(focus);
export const useWorkspace = (): Workspace | undefined => useLive(workspace);
export const useTriggers = (): TriggerStatus[] | undefined => useLive(triggers);

export function useStatuses(root: string): Statuses {
  const source = useMemo<Source<AssetStatus[]>>(
    () => ({
      ask: () => host.assetStatuses(root),
      listen: (receive) =>
        onHost("onAssetStatuses", (change) => {
          if (change.root === root) receive(change.assets);
        }),
    }),
    [root],
  );
  const statuses = useLive(source);
  return useMemo(() => new Map(statuses?.map((status) => [status.key, status])), [statuses]);
}

export function findLocation(
  locations: AnalysedLocation[],
  wanted: CodeLocation | undefined,
): AnalysedLocation | undefined {
  return wanted && locations.find(({ location }) => locationId(location) === locationId(wanted));
}

function useLive<Value>(source: Source<Value>): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    // An event is newer than an answer that it overtook.
    let overtaken = false;
    const subscription = source.listen((next) => {
      overtaken = true;
      setValue(next);
    });
    void source.ask().then((first) => {
      if (!overtaken) setValue(first);
    });
    return () => {
      overtaken = true;
      subscription.dispose();
    };
  }, [source]);
  return value;
}
