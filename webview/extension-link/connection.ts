/** The webview's end of common/protocol/webview.ts: its only way to the world. */
import {
  BrowserMessageReader,
  BrowserMessageWriter,
  createMessageConnection,
} from "vscode-jsonrpc/browser";
import { callsOver, subscribeOver } from "../../common/protocol/contract.ts";
import type { ExtensionCalls, ExtensionEvents, Page } from "../../common/protocol/webview.ts";

const editor = acquireVsCodeApi();

// The library reads from and writes to a port. Messages arrive on the window and leave by the API.
const connection = createMessageConnection(
  new BrowserMessageReader(window),
  new BrowserMessageWriter(Object.assign(new EventTarget(), editor)),
);

export const extension = callsOver<ExtensionCalls>(connection);
export const onExtension = subscribeOver<ExtensionEvents>(connection);
connection.listen();

/** The extension reads this back to restore the tab after a window reload. */
export function rememberPage(page: Page): void {
  editor.setState(page);
}

let restoredPage = editor.getState() !== undefined;
onExtension("onPage", () => (restoredPage = false));

/** Whether the page on show came back with the window, as opposed to being asked for just now. */
export function wasRestored(): boolean {
  return restoredPage;
}
