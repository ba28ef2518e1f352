/** The one bundle behind every webview. It draws whichever page the host names. */
import { useEffect, type ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { rememberPage } from "./host/connection.ts";
import { usePage, useWorkspace } from "./host/live.ts";
import { LineagePage } from "./lineage/lineage-page.tsx";
import { Loading } from "./parts/notice.tsx";
import "./styles.css";

function App(): ReactNode {
  const page = usePage();
  const workspace = useWorkspace();
  useEffect(() => {
    if (page) rememberPage(page);
  }, [page]);
  if (!page || !workspace) return null;
  if (!workspace.locations) return <Loading>Reading your definitions…</Loading>;
  return <LineagePage locations={workspace.locations} canRun={workspace.canRun} />;
}

const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
