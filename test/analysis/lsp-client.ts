/** A small editor: starts `daglens lsp` on a folder, and speaks the protocol to it. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createMessageConnection } from "vscode-jsonrpc/node";
import { root as checkout } from "../../scripts/setup/checkout.ts";

export class LspClient {
  /** The parameters of every notification from the server, by method. */
  readonly received = new Map<string, unknown[]>();
  readonly connection;
  private readonly child;
  private readonly root: string;
  private version = 0;
  private waiting: { method: string; accept: (parameters: never) => boolean }[] = [];

  /** The `editor` server is the one that the extension starts. */
  constructor(root: string, { env = process.env, server = "lsp" as "lsp" | "editor" } = {}) {
    const args =
      server === "lsp"
        ? [join(checkout, "bin", "daglens"), "lsp"]
        : [join(checkout, "dist", "language-server.js"), "--stdio"];
    this.root = root;
    this.child = spawn(process.execPath, args, {
      env,
      stdio: ["pipe", "pipe", "inherit"],
    });
    this.connection = createMessageConnection(this.child.stdout, this.child.stdin);
    this.connection.onRequest(() => null);
    this.connection.onNotification((method, parameters) => {
      this.received.set(method, [...(this.received.get(method) ?? []), parameters]);
      this.waiting = this.waiting.filter(
        (each) => each.method !== method || !each.accept(parameters as never),
      );
    });
    this.connection.listen();
  }

  async initialize(initializationOptions: object = { commands: true }, capabilities: object = {}) {
    const workspaceFolders = [{ uri: this.uri(""), name: "project" }];
    await this.connection.sendRequest("initialize", {
      processId: null,
      capabilities,
      workspaceFolders,
      initializationOptions,
    });
    await this.connection.sendNotification("initialized", {});
  }

  uri(file: string) {
    return pathToFileURL(join(this.root, file)).href;
  }

  open(file: string, text: string) {
    const textDocument = {
      uri: this.uri(file),
      languageId: "python",
      version: ++this.version,
      text,
    };
    return this.connection.sendNotification("textDocument/didOpen", { textDocument });
  }

  change(file: string, text: string) {
    const textDocument = { uri: this.uri(file), version: ++this.version };
    return this.connection.sendNotification("textDocument/didChange", {
      textDocument,
      contentChanges: [{ text }],
    });
  }

  request<Result>(method: string, file: string, parameters: object = {}) {
    return this.connection.sendRequest<Result>(`textDocument/${method}`, {
      textDocument: { uri: this.uri(file) },
      ...parameters,
    });
  }

  /** The next notification of this method that passes the test. */
  next<Parameters>(method: string, test: (parameters: Parameters) => boolean = () => true) {
    return new Promise<Parameters>((resolve) => {
      const accept = (parameters: Parameters) => test(parameters) && (resolve(parameters), true);
      this.waiting.push({ method, accept });
    });
  }

  /** Ends the session as the protocol says, and gives the server's exit code. */
  async close() {
    const exit = once(this.child, "exit");
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
    const [code] = await exit;
    this.connection.dispose();
    return code as number;
  }
}
