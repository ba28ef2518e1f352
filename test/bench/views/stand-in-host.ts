/** Shows dist/webview.js in a plain browser, with canned answers in place of the extension. */
import { join } from "node:path";
import type { Browser } from "@playwright/test";
import type { StoredEvent } from "../../../common/model/run-event.ts";
import type { ExtensionCalls, ExtensionEvents } from "../../../common/protocol/webview.ts";
import { root } from "../../../scripts/setup/checkout.ts";

export type Answers = {
  [Name in keyof ExtensionCalls]?: Awaited<ReturnType<ExtensionCalls[Name]>>;
};

export type HostEvent = {
  [Name in keyof ExtensionEvents]: [Name, Parameters<ExtensionEvents[Name]>[0]];
}[keyof ExtensionEvents];

const theme = {
  "font-family": "system-ui, sans-serif",
  "font-size": "13px",
  "editor-font-family": "monospace",
  "editor-font-size": "14px",
  "editor-background": "#1f1f1f",
  "editorWidget-background": "#202020",
  foreground: "#cccccc",
  descriptionForeground: "#9d9d9d",
  focusBorder: "#0078d4",
  errorForeground: "#f85149",
  "editorWarning-foreground": "#cca700",
  "textLink-foreground": "#4daafc",
  "charts-green": "#89d185",
  "charts-blue": "#3794ff",
  "charts-purple": "#b180d7",
};

/** Answers with the page, a function that loads the bundle into it, and one that sends events. */
export async function openStandIn(
  browser: Browser,
  answers: Answers,
  viewport = { width: 1400, height: 900 },
) {
  const page = await browser.newPage({ viewport });
  const variables = Object.entries(theme).map(([name, value]) => `--vscode-${name}: ${value}`);
  await page.setContent(
    `<!doctype html><html style="${variables.join(";")}; background: var(--vscode-editor-background)">
     <body class="vscode-dark"><div id="root"></div></body></html>`,
  );
  await page.evaluate(handleCalls, JSON.stringify(answers));
  const start = async () => {
    await page.addStyleTag({ path: join(root, "dist/webview.css") });
    await page.addScriptTag({ path: join(root, "dist/webview.js") });
  };
  const emit = (events: HostEvent[]) => page.evaluate(deliver, JSON.stringify(events));
  return { page, start, emit };
}

/** Runs in the page, which gets a turn to take each event in. */
async function deliver(json: string) {
  for (const [method, value] of JSON.parse(json)) {
    postMessage({ jsonrpc: "2.0", method, params: { value } }, "*");
    await new Promise((done) => setTimeout(done));
  }
}

/** Runs in the page. */
function handleCalls(json: string) {
  const answers = JSON.parse(json);
  const eventsPerPage = 5_000;
  const answer = (method: string, { after }: { after: number }) =>
    method === "events"
      ? answers.events.filter(({ id }: StoredEvent) => id > after).slice(0, eventsPerPage)
      : answers[method];
  const api = {
    getState() {},
    setState() {},
    postMessage({ id, method, params }: { id: number; method: string; params: { value: never } }) {
      postMessage(
        { jsonrpc: "2.0", id, result: { value: answer(method, params.value ?? {}) } },
        "*",
      );
    },
  };
  Object.assign(globalThis, { acquireVsCodeApi: () => api });
}
