/** dist/webview.js and dist/webview.css. They stand alone: the icon font and worker are inlined. */
import { build, type BuildOptions, type BuildResult } from "esbuild";

const browser: BuildOptions = { bundle: true, format: "iife", target: "es2023", minify: true };

export async function buildWebview(shared: BuildOptions): Promise<BuildResult[]> {
  // A webview may only start a worker from a blob, so the page carries the worker's source.
  const worker = await build({
    ...browser,
    entryPoints: ["webview/graph/layout/worker.ts"],
    write: false,
    metafile: true,
  });
  const page = await build({
    ...shared,
    ...browser,
    entryPoints: { webview: "webview/main.tsx" },
    loader: { ".ttf": "dataurl" },
    define: { LAYOUT_WORKER_SOURCE: JSON.stringify(worker.outputFiles[0]?.text) },
  });
  return [worker, page];
}
