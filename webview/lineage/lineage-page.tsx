/** The side panel: the assets around the cursor, from top to bottom, with their live status. */
import { useMemo, useState, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import type { Focus } from "../../common/protocol/webview.ts";
import { indexAssets } from "../assets/asset-index.ts";
import { filterAssets } from "../assets/filter.ts";
import { BrokenFiles, LocationPicker, NoDefinitions } from "../assets/location.tsx";
import { QueryField } from "../assets/query-field.tsx";
import { HiddenSelection, SelectionBar } from "../assets/selection-bar.tsx";
import { invoke, openAsset } from "../extension-link/actions.ts";
import { findLocation, useFocus, useStatuses } from "../extension-link/live.ts";
import { moveAmongItems, onItemKeys } from "../parts/list-keys.ts";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { useNow } from "../parts/use-now.ts";
import { formatNumber } from "../plain/format.ts";
import { toggled } from "../plain/toggled.ts";
import { Icon, IconButton } from "../toolkit.tsx";
import { LineageRow, type Pick } from "./lineage-row.tsx";
import { firstBudget, outlineAround, outlineOf, type Budget, type Fold } from "./outline.ts";
import { layRails } from "./rails.ts";
import { UnreadDefinitions } from "./unread-definitions.tsx";

const rowsPerUnfold = 40;

export function LineagePage(props: { locations: AnalysedLocation[]; canRun: boolean }): ReactNode {
  const { locations } = props;
  const focus = useFocus();
  // A choice from the list holds until the cursor moves to another asset.
  const [choice, setChoice] = useState<{ location: CodeLocation; over: Focus | undefined }>();
  const wanted = choice && choice.over === focus ? choice.location : focus?.location;
  const focused = findLocation(locations, focus?.location);
  const shown = findLocation(locations, wanted) ?? locations[0];
  if (!shown) return <NoDefinitions />;
  return (
    <Lineage
      key={locationId(shown.location)}
      analysed={shown}
      cursor={shown === focused ? focus?.asset : undefined}
      canRun={props.canRun}
      picker={
        <LocationPicker
          locations={locations}
          value={shown}
          onChange={({ location }) => setChoice({ location, over: focus })}
        />
      }
    />
  );
}

function Lineage(props: {
  analysed: AnalysedLocation;
  cursor: AssetKey | undefined;
  canRun: boolean;
  picker: ReactNode;
}): ReactNode {
  const { location, graph, brokenFiles, brokenAssets } = props.analysed;
  const index = useMemo(() => indexAssets(graph), [graph]);
  const statuses = useStatuses(location.root);
  const now = useNow(20_000);
  const [query, setQuery] = useState("");
  const [picked, setPicked] = useState<ReadonlySet<AssetKey>>(new Set());
  const [unfolded, setUnfolded] = useState<{ view: string; budget: Budget }>();

  const cursor = props.cursor !== undefined && index.has(props.cursor) ? props.cursor : undefined;
  const matches = query.trim() === "" ? undefined : filterAssets(index, statuses, query);
  const found = matches && "keys" in matches ? matches.keys : undefined;
  const centre = found ? undefined : cursor;
  const view = centre ?? query;
  const budget =
    unfolded?.view === view ? unfolded.budget : firstBudget(index, centre !== undefined);
  const { keys, folded } =
    centre === undefined
      ? outlineOf(index, found ?? new Set(index.keys()), budget.other)
      : outlineAround(index, centre, budget);
  const rails = layRails(index, keys);
  const lanes = 1 + Math.max(0, ...rails.map(({ lane }) => lane));
  const selected = [...picked].filter((key) => index.has(key));
  const matching = selected.filter((key) => found?.has(key) ?? true);

  function pick(key: AssetKey, how: Pick): void {
    if (how === "toggle") return setPicked(toggled(picked, key));
    if (how === "extend") {
      const ends = [keys.indexOf(selected.at(-1) ?? key), keys.indexOf(key)].filter((i) => i >= 0);
      return setPicked(
        new Set([...picked, ...keys.slice(Math.min(...ends), Math.max(...ends) + 1)]),
      );
    }
    setPicked(new Set([key]));
    openAsset(location, key, index.get(key)?.asset.span);
  }

  const foldRow = (fold: Fold): ReactNode =>
    folded[fold] > 0 && (
      <PlainRow
        icon={{ upstream: "fold-up", downstream: "fold-down", other: "ellipsis" }[fold]}
        text={`${formatNumber(folded[fold])} more ${fold === "other" ? (centre ? "elsewhere" : "") : fold}`}
        onPress={() =>
          setUnfolded({ view, budget: { ...budget, [fold]: budget[fold] + rowsPerUnfold } })
        }
      />
    );
  const opJobs = graph.jobs.filter(({ kind }) => kind === "ops");

  return (
    <main
      className="page lineage"
      onKeyDown={({ key }) => key === "Escape" && setPicked(new Set())}
    >
      <div className="lineage-head">
        {props.picker}
        <div className="toolbar">
          <QueryField
            label="Search assets"
            icon="search"
            placeholder="Search"
            value={query}
            invalid={matches !== undefined && !found}
            onChange={setQuery}
          />
          <IconButton
            icon="check-all"
            label={found ? "Select all that match" : "Select all listed"}
            onPress={() => setPicked(found ?? new Set(keys))}
          />
        </div>
      </div>
      {matches && "error" in matches && <Banner tone="none">{matches.error}</Banner>}
      <BrokenFiles files={brokenFiles} />
      <div className="scroller">
        <div role="tree" aria-label="Lineage" aria-multiselectable onKeyDown={moveAmongItems}>
          {foldRow("upstream")}
          {keys.map((key, row) => {
            const [node, rail] = [index.get(key), rails[row]];
            if (!node || !rail) return null;
            return (
              <LineageRow
                key={key}
                {...{ location, node, lanes, now }}
                status={statuses.get(key)}
                rails={rail}
                underCursor={key === cursor}
                selected={picked.has(key)}
                broken={brokenAssets.includes(key)}
                canRun={props.canRun}
                tabStop={key === (centre ?? keys[0])}
                onPick={(how) => pick(key, how)}
              />
            );
          })}
          {foldRow("downstream")}
          {foldRow("other")}
          {!found &&
            opJobs.map(({ name }) => (
              <PlainRow
                key={name}
                icon="type-hierarchy"
                text={`Job ${name}`}
                onPress={() => invoke("daglens.showJob", { location, job: name })}
              />
            ))}
        </div>
        {found?.size === 0 && (
          <Placeholder icon="search" title="No asset matches">
            <p>Try part of a name, or group:NAME, kind:NAME or status:failed.</p>
          </Placeholder>
        )}
        {index.size + opJobs.length + graph.unknown.length === 0 && <NoDefinitions />}
        <UnreadDefinitions location={location} canRun={props.canRun} unknown={graph.unknown} />
      </div>
      {selected.length > 0 && (
        <SelectionBar
          {...{ location, index, selected }}
          canRun={props.canRun}
          onClear={() => setPicked(new Set())}
        >
          <HiddenSelection
            count={selected.length - matching.length}
            onDrop={() => setPicked(new Set(matching))}
          />
        </SelectionBar>
      )}
    </main>
  );
}

function PlainRow(props: { icon: string; text: string; onPress: () => void }): ReactNode {
  return (
    <div
      className="lineage-row lineage-plain"
      role="treeitem"
      tabIndex={0}
      onClick={props.onPress}
      onKeyDown={onItemKeys({ enter: props.onPress })}
    >
      <Icon name={props.icon} />
      {props.text}
    </div>
  );
}
