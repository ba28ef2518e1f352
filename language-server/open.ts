/** Opens a workspace on the real disk, for the language server and the command line. */
import { hash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { parseEnv } from "node:util";
import type { Tools } from "./analysis/evaluator/program.ts";
import { jinjaRenderer } from "./analysis/jinja/engine.ts";
import { loadParser, type Parse } from "./analysis/syntax/parser.ts";
import { Workspace, type WorkspaceOptions } from "./analysis/workspace.ts";
import { disk } from "./disk.ts";

let parser: Promise<Parse> | undefined;

export function pythonParser(): Promise<Parse> {
  return (parser ??= loadParser(
    wasmOf("web-tree-sitter/web-tree-sitter.wasm"),
    wasmOf("tree-sitter-python/tree-sitter-python.wasm"),
  ));
}

export const tools: Tools = {
  parseDotenv: parseEnv,
  hexDigest: (algorithm, text) => hash(algorithm, text),
  renderJinja: jinjaRenderer(() => wasmOf("minijinja-js/dist/bundler/minijinja_js_bg.wasm")),
};

export async function openWorkspace(options: WorkspaceOptions, files = disk): Promise<Workspace> {
  const shell = { variables: process.env, tools };
  return new Workspace(files, await pythonParser(), shell, options);
}

/** A bundle has the file beside it. Tests run from source, and take it from its package. */
function wasmOf(path: string): Uint8Array {
  const beside = join(import.meta.dirname, basename(path));
  return readFileSync(existsSync(beside) ? beside : createRequire(import.meta.url).resolve(path));
}
