/** Opens a workspace on the real disk, for the language server and the command line. */
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { loadParser, type Parse } from "./analysis/syntax/parser.ts";
import { Workspace, type WorkspaceOptions } from "./analysis/workspace.ts";
import { disk } from "./disk.ts";

let parser: Promise<Parse> | undefined;

export function pythonParser(): Promise<Parse> {
  return (parser ??= loadParser(wasmOf("web-tree-sitter"), wasmOf("tree-sitter-python")));
}

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const shell = { variables: process.env, parseDotenv: parseEnv };
  return new Workspace(disk, await pythonParser(), shell, options);
}

/** A bundle has the file beside it. Tests run from source, and take it from its package. */
function wasmOf(name: string): Uint8Array {
  const beside = join(import.meta.dirname, `${name}.wasm`);
  return readFileSync(
    existsSync(beside) ? beside : createRequire(import.meta.url).resolve(`${name}/${name}.wasm`),
  );
}
