/** The language server for `daglens lsp`. */
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./serve.ts";

export function serveStandardStreams(): void {
  serve(createConnection(process.stdin, process.stdout));
}
