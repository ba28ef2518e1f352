/** The document that a webview starts from, and JSON-RPC over its `postMessage`. */
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
  type DataCallback,
  type Message,
  type MessageConnection,
} from "vscode-jsonrpc/node";

export function loadFrame(webview: vscode.Webview, dist: vscode.Uri): MessageConnection {
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  const connection = createMessageConnection(new Reader(webview), new Writer(webview));
  webview.html = html(webview, dist);
  return connection;
}

function html(webview: vscode.Webview, dist: vscode.Uri): string {
  const nonce = randomUUID();
  const url = (name: string): string =>
    webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    // The toolkit's components style themselves inline.
    `style-src ${webview.cspSource} 'unsafe-inline'`,
    `font-src ${webview.cspSource} data:`,
    "img-src data:",
    "worker-src blob:",
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <link rel="stylesheet" href="${url("webview.css")}">
  </head>
  <body>
    <div id="root"></div>
    <script nonce="${nonce}" src="${url("webview.js")}"></script>
  </body>
</html>`;
}

class Reader extends AbstractMessageReader {
  private readonly webview: vscode.Webview;

  constructor(webview: vscode.Webview) {
    super();
    this.webview = webview;
  }

  listen(callback: DataCallback): vscode.Disposable {
    return this.webview.onDidReceiveMessage(callback);
  }
}

class Writer extends AbstractMessageWriter {
  private readonly webview: vscode.Webview;

  constructor(webview: vscode.Webview) {
    super();
    this.webview = webview;
  }

  async write(message: Message): Promise<void> {
    await this.webview.postMessage(message);
  }

  end(): void {
    // A webview has no stream to close.
  }
}
