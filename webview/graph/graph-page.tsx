/** The graph tab: all the assets of a code location, or one job's assets or ops. */
import { useMemo, useState, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph, Job } from "../../common/model/graph.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import type { Page } from "../../common/protocol/webview.ts";
import { indexAssets, type AssetIndex } from "../assets/asset-index.ts";
import { filterAssets, lineageQuery } from "../assets/filter.ts";
import { BrokenFiles, LoadButton, LocationPicker, NoDefinitions } from "../assets/location.tsx";
import { QueryField } from "../assets/query-field.tsx";
import { extension } from "../extension-link/connection.ts";
import { findLocation, useStatuses, type Statuses } from "../extension-link/live.ts";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { Button, Dropdown } from "../toolkit.tsx";
import { BranchBar, BranchToggle, useBranch } from "./branch-bar.tsx";
import { liveRun } from "./card-appearance.ts";
import { DiagramView } from "./diagram-view.tsx";
import type { Diagram } from "./diagram.ts";
import { JobRun, useLatestRun } from "./job-run.tsx";
import { assetDiagram, opDiagram } from "./make-diagram.ts";
import { RunBar } from "./run-bar.tsx";

export function GraphPage(props: {
  location?: CodeLocation;
  job?: string;
  locations: AnalysedLocation[];
  canRun: boolean;
}): ReactNode {
  const { locations } = props;
  const analysed = findLocation(locations, props.location) ?? locations[0];
  if (!analysed) return <NoDefinitions />;
  const { location, graph } = analysed;
  const go = (page: Page): void => void extension.openPage(page);
  // A project of ops alone opens on its first job, and not on an empty asset graph.
  const hasAssets = graph.assets.length + graph.unknown.length > 0;
  const job =
    graph.jobs.find(({ name }) => name === props.job) ?? (hasAssets ? undefined : graph.jobs[0]);
  const pickers = (
    <>
      <LocationPicker
        locations={locations}
        value={analysed}
        onChange={(to) => go({ kind: "graph", location: to.location })}
      />
      {graph.jobs.length > 0 && (
        <Dropdown
          label="Show"
          value={job?.name ?? ""}
          options={[
            ...(hasAssets ? [{ value: "", text: "All assets" }] : []),
            ...graph.jobs.map(({ name }) => ({ value: name, text: `Job ${name}` })),
          ]}
          onChange={(name) => go({ kind: "graph", location, job: name || undefined })}
        />
      )}
    </>
  );
  return (
    <LocationGraph
      key={locationId(location)}
      {...{ analysed, job, pickers }}
      canRun={props.canRun}
    />
  );
}

function LocationGraph(props: {
  analysed: AnalysedLocation;
  job: Job | undefined;
  pickers: ReactNode;
  canRun: boolean;
}): ReactNode {
  const { job, canRun } = props;
  const { location, graph, brokenFiles } = props.analysed;
  const index = useMemo(() => indexAssets(graph), [graph]);
  const statuses = useStatuses(location.root);
  const [query, setQuery] = useState("");
  // Statuses change often, and only a filter on them makes that the diagram's business.
  const filtering = query.includes("status:") ? statuses : noStatuses;
  const whole = useMemo(() => wholeDiagram(graph, index, job), [graph, index, job]);
  const branchState = useBranch(location.root, canRun);
  const { branch } = branchState;
  const marked = useMemo(
    () =>
      whole.cards.flatMap(({ subject }) =>
        subject.kind === "asset" && branch?.marks.has(subject.node.key) ? subject.node : [],
      ),
    [whole, branch],
  );
  const [wantsAlone, setAlone] = useState(false);
  const alone = wantsAlone && marked.length > 0 ? marked : undefined;
  const { diagram = whole, error } = useMemo(
    () =>
      filterDiagram(
        index,
        job,
        query.trim(),
        filtering,
        alone?.map(({ key }) => key),
      ),
    [index, job, query, filtering, alone],
  );
  const [selected, onSelect] = useState<ReadonlySet<string>>(new Set());
  const latest = useLatestRun(location, job?.name);
  const live = useMemo(
    () => ({ statuses, run: latest && liveRun(latest), branch }),
    [statuses, latest, branch],
  );

  const load = canRun && <LoadButton location={location} />;
  return (
    <DiagramView
      {...{ location, diagram, live, selected, onSelect }}
      onIsolate={({ title }) => setQuery(lineageQuery(title))}
      footer={
        whole.cards.length + (job ? 1 : 0) > 0 && (
          <RunBar
            {...{ location, index, job, canRun, onSelect }}
            shown={diagram.cards}
            selected={whole.cards.filter(({ id }) => selected.has(id))}
            isFiltered={diagram !== whole}
          >
            {latest && <JobRun root={location.root} details={latest} />}
          </RunBar>
        )
      }
      topic={`${job?.name ?? ""} ${query} ${!!alone}`}
      name={job?.name ?? location.name}
      controls={
        <>
          {props.pickers}
          <QueryField
            label="Filter"
            icon="filter"
            placeholder={
              job?.kind === "ops"
                ? "Filter ops"
                : "Filter: orders, +orders+, group:sales, status:failed"
            }
            value={query}
            invalid={error !== undefined}
            onChange={setQuery}
          />
          {canRun && <BranchToggle {...branchState} />}
        </>
      }
      banners={
        <>
          <BranchBar
            {...{ location, marked }}
            state={branchState}
            alone={!!alone}
            onAlone={setAlone}
          />
          {error !== undefined && <Banner tone="none">{error}</Banner>}
          <BrokenFiles files={brokenFiles} />
          {graph.unknown.length > 0 && (!job || (job.kind === "assets" && job.unsure)) && (
            <Banner tone="none" action={load}>
              Some definitions cannot be read from source.
            </Banner>
          )}
        </>
      }
      empty={
        query ? (
          <Placeholder icon="search" title="Nothing matches">
            <Button onPress={() => setQuery("")}>Clear the filter</Button>
          </Placeholder>
        ) : job ? (
          <Placeholder
            icon="question"
            title={`The steps of ${job.name} cannot be read from source`}
          >
            {load}
          </Placeholder>
        ) : (
          <NoDefinitions />
        )
      }
    />
  );
}

const noStatuses: Statuses = new Map();

function wholeDiagram(graph: Graph, index: AssetIndex, job: Job | undefined): Diagram {
  if (job?.kind === "ops") return opDiagram(job.ops, job.edges);
  const keys = new Set(job?.assets ?? index.keys());
  return assetDiagram(index, keys, job && !job.unsure ? [] : graph.unknown);
}

/** Has no diagram if there is nothing to filter by, or the query cannot be read. */
function filterDiagram(
  index: AssetIndex,
  job: Job | undefined,
  query: string,
  statuses: Statuses,
  only: AssetKey[] | undefined,
): { diagram?: Diagram; error?: string } {
  if (query === "") return only ? { diagram: assetDiagram(index, new Set(only), []) } : {};
  if (job?.kind === "ops") {
    const ops = job.ops.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
    return { diagram: opDiagram(ops, job.edges) };
  }
  const matches = filterAssets(index, statuses, query);
  if ("error" in matches) return matches;
  const among = only ?? job?.assets;
  const keys = among ? new Set(among.filter((key) => matches.keys.has(key))) : matches.keys;
  return { diagram: assetDiagram(index, keys, []) };
}
