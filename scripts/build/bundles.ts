/** What dist/ is made of. Every Node bundle lies directly in it, beside the files that it reads. */
import { build, type BuildOptions, type BuildResult } from "esbuild";
import { buildWebview } from "./webview.ts";

const shared: BuildOptions = {
  bundle: true,
  sourcemap: true,
  outdir: "dist",
  metafile: true,
  logLevel: "warning",
};

const nodeProgram: BuildOptions = {
  ...shared,
  platform: "node",
  target: "node20",
  format: "esm",
  // CommonJS dependencies call `require`, which an ES module lacks.
  banner: {
    js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
  },
};

export const bundles: Record<string, () => Promise<BuildResult | BuildResult[]>> = {
  // One CommonJS file starts far sooner than ES modules. Its parts are still run only on demand.
  cli: () =>
    build({
      ...nodeProgram,
      entryPoints: { cli: "cli/main.ts" },
      format: "cjs",
      outExtension: { ".js": ".cjs" },
      minifyWhitespace: true,
      lineLimit: 200,
      define: { "import.meta.dirname": "__dirname", "import.meta.url": "bundleUrl" },
      banner: {
        js: '"use strict"; const bundleUrl = require("node:url").pathToFileURL(__filename).href;',
      },
    }),

  mcp: () =>
    build({
      ...nodeProgram,
      entryPoints: { mcp: "cli/mcp/main.ts" },
      minifyWhitespace: true,
      lineLimit: 200,
    }),

  runner: () =>
    build({
      ...nodeProgram,
      entryPoints: { runner: "runner/main.ts", "inspect-store": "runner/doctor/inspect-store.ts" },
      // Node keeps the source in memory, at twice the size if a comment has a letter beyond Latin-1.
      minifyWhitespace: true,
      lineLimit: 200,
    }),

  // DuckDB's binding is far too large for dist/, so our own module finds it where it is installed.
  "table-engine": () =>
    build({
      ...nodeProgram,
      entryPoints: { "table-engine": "runner/tables/engine/main.ts" },
      alias: { "@duckdb/node-bindings": "./runner/tables/engine/binding.cjs" },
    }),

  "language-server": () =>
    build({ ...nodeProgram, entryPoints: { "language-server": "app/language-server/main.ts" } }),

  "code-keys": () =>
    build({ ...nodeProgram, entryPoints: { "code-keys": "app/code-keys/main.ts" } }),

  extension: () =>
    build({
      ...shared,
      entryPoints: { extension: "extension/main.ts" },
      platform: "node",
      target: "node20",
      format: "cjs",
      outExtension: { ".js": ".cjs" },
      external: ["vscode"],
    }),

  webview: () => buildWebview(shared),
};

export const copies: Record<string, string> = {
  "node_modules/better-sqlite3/prebuilds": "sqlite",
  "node_modules/web-tree-sitter/web-tree-sitter.wasm": "web-tree-sitter.wasm",
  "node_modules/tree-sitter-python/tree-sitter-python.wasm": "tree-sitter-python.wasm",
  "node_modules/minijinja-js/dist/bundler/minijinja_js_bg.wasm": "minijinja_js_bg.wasm",
  "runner/worker": "worker",
  "runner/doctor/inspect_python.py": "worker/inspect_python.py",
  "remote/daglens_remote": "worker/daglens_remote",
};
