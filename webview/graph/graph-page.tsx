/** The graph tab: all the assets of a code location, or one job's assets or ops. */
import { useMemo, useState, type ReactNode } from "react";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Job } from "../../common/model/graph.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import type { Page } from "../../common/protocol/webview.ts";
import { indexAssets, type AssetIndex } from "../assets/asset-index.ts";
import { filterAssets } from "../assets/filter.ts";
import { BrokenFiles, LoadButton, LocationPicker, NoDefinitions } from "../assets/location.tsx";
import { extension } from "../extension-link/connection.ts";
import { findLocation, useStatuses, type Statuses } from "../extension-link/live.ts";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { Button, Dropdown, TextField } from "../toolkit.tsx";
import { DiagramView } from "./diagram-view.tsx";
import type { Diagram } from "./diagram.ts";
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
  const { diagram, error } = useMemo(
    () => chooseDiagram(props.analysed, index, job, { query: query.trim(), statuses: filtering }),
    [props.analysed, index, job, query, filtering],
  );

  const load = canRun && <LoadButton location={location} />;
  return (
    <DiagramView
      {...{ location, diagram, statuses }}
      footer={(selected, onClear) => (
        <RunBar
          {...{ location, index, job, diagram, selected, canRun, onClear }}
          isFiltered={query.trim() !== "" && error === undefined}
        />
      )}
      topic={`${job?.name ?? ""} ${query}`}
      name={job?.name ?? location.name}
      controls={
        <>
          {props.pickers}
          <TextField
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
        </>
      }
      banners={
        <>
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

function chooseDiagram(
  { graph }: AnalysedLocation,
  index: AssetIndex,
  job: Job | undefined,
  { query, statuses }: { query: string; statuses: Statuses },
): { diagram: Diagram; error?: string } {
  if (job?.kind === "ops") {
    const ops = job.ops.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
    return { diagram: opDiagram(ops, job.edges) };
  }
  const scope = job?.assets ?? [...index.keys()];
  const matches = query === "" ? undefined : filterAssets(index, statuses, query);
  if (matches && "keys" in matches) {
    return {
      diagram: assetDiagram(index, new Set(scope.filter((key) => matches.keys.has(key))), []),
    };
  }
  return {
    diagram: assetDiagram(index, new Set(scope), job && !job.unsure ? [] : graph.unknown),
    error: matches?.error,
  };
}
