/** The one bundle behind every webview. It draws whichever page the extension names. */
import { QueryClientProvider } from "@tanstack/react-query";
import { useEffect, type ReactNode } from "react";
import { createRoot } from "react-dom/client";
import type { Page, Workspace } from "../common/protocol/webview.ts";
import { AutomationPage } from "./automation/automation-page.tsx";
import { ComparisonPage } from "./compare/comparison-page.tsx";
import { AssetPage } from "./details/asset-page.tsx";
import { rememberPage } from "./extension-link/connection.ts";
import { findLocation, usePage, useWorkspace } from "./extension-link/live.ts";
import { queryClient } from "./extension-link/queries.ts";
import { GraphPage } from "./graph/graph-page.tsx";
import { LaunchPage } from "./launch/launch-page.tsx";
import { LineagePage } from "./lineage/lineage-page.tsx";
import { PartitionsPage } from "./partitions/partitions-page.tsx";
import { Consent } from "./parts/consent.tsx";
import { CrashGuard, Loading } from "./parts/notice.tsx";
import { PreviewPage } from "./preview/preview-page.tsx";
import { RunPage } from "./run/run-page.tsx";
import { SimulationPage } from "./simulation/simulation-page.tsx";
import "./styles.css";

function App(): ReactNode {
  const page = usePage();
  const workspace = useWorkspace();
  useEffect(() => {
    if (page) rememberPage(page);
  }, [page]);
  if (!page || !workspace) return null;
  // Another page starts afresh, with nothing left of the last one's filters or drafts.
  // A form has its tab to itself, and keeps what was typed however it is asked for again.
  const identity = page.kind === "launch" ? page.kind : JSON.stringify(page);
  return <CrashGuard key={identity}>{contentOf(page, workspace)}</CrashGuard>;
}

function contentOf(page: Page, { locations, canRun }: Workspace): ReactNode {
  const reading = <Loading>Reading your definitions…</Loading>;
  switch (page.kind) {
    case "lineage":
      return locations ? <LineagePage {...{ locations, canRun }} /> : reading;
    case "graph":
      return locations ? <GraphPage {...page} {...{ locations, canRun }} /> : reading;
    case "asset":
      if (!locations) return reading;
      return (
        <AssetPage
          analysed={findLocation(locations, page.location)}
          asset={page.asset}
          explains={page.explainAt !== undefined}
          canRun={canRun}
        />
      );
    case "partitions": {
      const graph = findLocation(locations ?? [], page.location)?.graph;
      return <PartitionsPage {...{ page, graph, canRun }} />;
    }
    case "automation":
      return locations ? <AutomationPage {...page} {...{ locations, canRun }} /> : reading;
    case "simulation":
      return (
        <Consent canRun={canRun} action="Simulate">
          {locations ? <SimulationPage locations={locations} /> : reading}
        </Consent>
      );
    case "run":
      return <RunPage root={page.root} run={page.run} canRun={canRun} />;
    case "comparison":
      return <ComparisonPage {...page} canRun={canRun} />;
    case "preview":
      return (
        <Consent canRun={canRun} action={`Preview ${page.asset}`}>
          <PreviewPage {...page} />
        </Consent>
      );
    case "launch":
      return (
        <Consent canRun={canRun} action="Load the form">
          <LaunchPage {...page} />
        </Consent>
      );
  }
}

const root = document.getElementById("root");
if (root)
  createRoot(root).render(
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>,
  );
