/** The language server's process. Its command line names the transport, such as `--node-ipc`. */
import { createConnection } from "vscode-languageserver/node";
import { serve } from "./serve.ts";

serve(createConnection());
