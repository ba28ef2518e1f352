/** Shows dist/webview.js in a plain browser, where the runner of a real project answers its calls. */
import { join } from "node:path";
import { expect as impatient, type Browser } from "@playwright/test";
import {
  AbstractMessageReader,
  AbstractMessageWriter,
  createMessageConnection,
} from "vscode-jsonrpc/node";
import type { DataCallback, Message } from "vscode-jsonrpc/node";
import { readGraphs } from "../../app/graph/read.ts";
import { readPresets, savePreset } from "../../app/launch/presets.ts";
import type { JsonObject } from "../../common/model/json.ts";
import type { RunId } from "../../common/model/run.ts";
import { emitOver, handleCalls, type Handlers } from "../../common/protocol/contract.ts";
import type { ExtensionCalls, ExtensionEvents, Page } from "../../common/protocol/webview.ts";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { patience } from "../editor/harness/patience.ts";
import type { Project } from "../support/project.ts";

export const expect = impatient.configure({ timeout: patience });

const dist = join(checkout, "dist");

export async function openPage(
  browser: Browser,
  project: Project,
  first: Page,
  { width = 1920, remembered }: { width?: number; remembered?: JsonObject } = {},
) {
  const { root, location, runtime, site, env } = project;
  const session = await project.connect();
  const { calls } = session;
  const launched: RunId[] = [];
  const copied: string[] = [];
  const handlers: Partial<Handlers<ExtensionCalls>> = {
    page: () => first,
    workspace: async () => {
      const place = { dist, env, home: env.DAGLENS_HOME };
      const graphs = await readGraphs({ folder: root, locations: [location], ...place });
      const whole = { location, brokenFiles: [], brokenAssets: [] };
      return { canRun: true, locations: graphs.map((graph) => ({ ...whole, graph })) };
    },
    assetStatuses: () => calls.assetStatuses(),
    assetHistory: ({ asset, partition }) => calls.assetHistory({ asset, partition }),
    run: ({ run }) => calls.run(run),
    events: ({ run, after }) => calls.events({ run, after }),
    partitionKeys: ({ selection }) => calls.partitionKeys({ ...site, selection }),
    launchForm: async (target) => {
      const form = await calls.launchForm({ ...site, ...target });
      const presets = await readPresets(target);
      return form.ok ? { ok: true, value: { ...form.value, remembered, presets } } : form;
    },
    savePreset: ({ name, yaml, ...target }) => savePreset(target, { name, yaml }),
    submit: async ({ forget, ...spec }) => {
      const outcome = await calls.launch({ runtime, spec });
      if (outcome.ok) launched.push(outcome.value);
      return outcome;
    },
    preview: ({ asset, partition }) => calls.preview({ ...site, asset, partition }),
    tableRows: (request) => calls.tableRows(request),
    tableProfile: (request) => calls.tableProfile(request),
    comparison: ({ id }) => calls.comparison({ id }),
    compareByKey: (request) => calls.compareByKey(request),
    differingRows: (request) => calls.differingRows(request),
    columnShifts: (request) => calls.columnShifts(request),
    copyText: (text) => void copied.push(text),
    matrix: (request) => calls.matrix(request),
    cellHistory: ({ subject, partition }) => calls.cellHistory({ subject, partition }),
    backfills: () => calls.backfills({ limit: 20 }),
    refreshPartitions: () => calls.refreshPartitions(site),
    previewBackfill: (spec) => calls.previewBackfill({ runtime, spec }),
    startBackfill: (spec) => calls.startBackfill({ runtime, spec }),
    resumeBackfill: ({ id }) => calls.resumeBackfill({ runtime, id }),
    triggers: () => calls.triggers(),
    ticks: (request) => calls.ticks(request),
    testTick: (trigger) => calls.testTick({ runtime, trigger }),
    setCursor: (request) => calls.setCursor({ runtime, ...request }),
  };

  const tab = await browser.newPage({ viewport: { width, height: 900 } });
  tab.setDefaultTimeout(patience);
  const reader = new Reader();
  const writer = new Writer((json) =>
    tab.evaluate(`postMessage(JSON.parse(${JSON.stringify(json)}), "*")`),
  );
  const connection = createMessageConnection(reader, writer);
  handleCalls<Partial<ExtensionCalls>>(connection, handlers);
  connection.listen();
  const emit = emitOver<ExtensionEvents>(connection);
  session.on("onRunChanged", ({ summary }) => emit("onRunChanged", { root, summary }));
  session.on("onAssetsChanged", () => {
    void calls.assetStatuses().then(
      (assets) => emit("onAssetStatuses", { root, assets }),
      () => undefined,
    );
  });
  tab.on("close", () => session.dispose());

  await tab.exposeFunction("toHost", (json: string) => reader.receive?.(JSON.parse(json)));
  await tab.setContent(`<!doctype html><div id="root"></div><script>
    acquireVsCodeApi = () => ({ getState() {}, setState() {}, postMessage: (message) => toHost(JSON.stringify(message)) });
  </script>`);
  await tab.addStyleTag({ path: join(dist, "webview.css") });
  await tab.addScriptTag({ path: join(dist, "webview.js") });
  return { tab, emit, launched, copied };
}

class Reader extends AbstractMessageReader {
  receive?: DataCallback;

  listen(callback: DataCallback) {
    this.receive = callback;
    return this;
  }
}

class Writer extends AbstractMessageWriter {
  private readonly send: (json: string) => Promise<unknown>;

  constructor(send: (json: string) => Promise<unknown>) {
    super();
    this.send = send;
  }

  async write(message: Message) {
    // A tab may be closed while an answer is on its way.
    await this.send(JSON.stringify(message)).catch(() => undefined);
  }

  end() {
    // A tab has no stream to close.
  }
}
