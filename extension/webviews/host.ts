/** The extension's end of one webview: it answers the page's calls, and passes news on. */
import { homedir } from "node:os";
import * as vscode from "vscode";
import { answerCalls, emitOver, type Emit, type Handlers } from "../../common/protocol/contract.ts";
import type { HostCalls, HostEvents, Page, Workspace } from "../../common/protocol/webview.ts";
import { triggerAnswers } from "../automation/answers.ts";
import { readPresets, savePreset } from "../launch/presets.ts";
import { partitionAnswers } from "../partitions/answers.ts";
import type { Services } from "../services.ts";
import { openFile } from "../workbench/files.ts";
import { invoke } from "../workbench/invoke.ts";
import { Owner } from "../workbench/owner.ts";
import { loadFrame } from "./frame.ts";

export interface HostContext {
  services: Services;
  dist: vscode.Uri;
  open(page: Page): void;
}

export class Host extends Owner {
  page: Page;
  private readonly emit: Emit<HostEvents>;

  constructor(context: HostContext, webview: vscode.Webview, page: Page) {
    super();
    this.page = page;
    const connection = this.own(loadFrame(webview, context.dist));
    this.emit = emitOver<HostEvents>(connection);
    answerCalls<HostCalls>(connection, { page: () => this.page, ...answers(context) });
    connection.listen();

    const { analysis, projects, focus, triggers } = context.services;
    this.own(analysis.onChanged(() => this.emit("onWorkspace", workspace(context.services))));
    this.own(focus.onChanged((asset) => this.emit("onFocus", asset)));
    this.own(triggers.onChanged((statuses) => this.emit("onTriggers", statuses)));
    this.own(projects.onRunChanged((change) => this.emit("onRunChanged", change)));
    this.own(
      projects.onStatusesChanged(({ root, statuses }) =>
        this.emit("onAssetStatuses", { root, assets: statuses }),
      ),
    );
  }

  show(page: Page): void {
    this.page = page;
    this.emit("onPage", page);
  }
}

function answers(context: HostContext): Omit<Handlers<HostCalls>, "page"> {
  const { services } = context;
  const { projects, focus, memory, launcher } = services;
  return {
    ...triggerAnswers(services),
    workspace: () => workspace(services),
    focus: () => focus.current,

    assetStatuses: async (root) =>
      (await projects.at(root).read((runner) => runner.assetStatuses())) ?? [],
    assetHistory: async ({ root, asset }) =>
      (await projects.at(root).read((runner) => runner.assetHistory({ asset }))) ?? {
        materializations: [],
        checks: [],
      },
    run: ({ root, run }) => projects.at(root).read((runner) => runner.run(run)),
    events: async ({ root, ...page }) =>
      (await projects.at(root).read((runner) => runner.events(page))) ?? [],

    load: (location) => launcher.load(location),
    partitionKeys: ({ location, selection }) =>
      projects.withCode(location, (runner, site) => runner.partitionKeys({ ...site, selection })),
    launchForm: async (target) => {
      const form = await projects.withCode(target.location, (runner, site) =>
        runner.launchForm({ ...site, ...target }),
      );
      if (!form.ok) return form;
      const remembered = memory.choicesFor(target).config;
      return { ok: true, value: { ...form.value, remembered, presets: await readPresets(target) } };
    },
    savePreset: ({ name, yaml, ...target }) => savePreset(target, { name, yaml }),
    submit: async ({ forget, ...spec }) => {
      const outcome = await launcher.submit({ spec, debug: false, forgetConfig: forget });
      if (outcome.ok) context.open({ kind: "run", root: spec.location.root, run: outcome.value });
      return outcome;
    },
    preview: ({ location, asset, partition }) =>
      projects.withCode(location, (runner, site) => runner.preview({ ...site, asset, partition })),
    cancel: (address) => launcher.cancel(address),
    reexecute: async ({ from, debug, ...address }) => {
      const run = await launcher.reexecute(address, from, { debug });
      if (run) context.open({ kind: "run", root: address.root, run });
    },

    ...partitionAnswers(services),

    invoke: async ({ command, argument }) => {
      if (command.startsWith("daglens.")) await invoke(command, argument);
    },
    openPage: (page) => context.open(page),
    openFile: ({ file, position }) => openFile(file, position),
    openLink: async (url) => {
      if (/^https?:\/\//i.test(url)) await vscode.env.openExternal(vscode.Uri.parse(url));
    },
    saveSvg,
  };
}

function workspace({ analysis }: Services): Workspace {
  return { locations: analysis.locations, canRun: vscode.workspace.isTrusted };
}

async function saveSvg({ name, svg }: { name: string; svg: string }): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const stem = name.replace(/\.svg$/, "").replaceAll(/[^\w-]+/g, "_");
  const file = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.joinPath(folder, `${stem}.svg`),
    filters: { "SVG image": ["svg"] },
  });
  if (file) await vscode.workspace.fs.writeFile(file, new TextEncoder().encode(svg));
}
