/** Answers the calls that pages make. */
import { homedir } from "node:os";
import * as vscode from "vscode";
import { rememberedChoices } from "../../app/launch/memory.ts";
import { readPresets, savePreset } from "../../app/launch/presets.ts";
import { latestRunOfJob } from "../../app/runs/latest.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { ExtensionCalls, Page, Workspace } from "../../common/protocol/webview.ts";
import type { Services } from "../services.ts";
import { openFile } from "../workbench/files.ts";
import { invoke } from "../workbench/invoke.ts";
import { comparisonHandlers } from "./comparison-handlers.ts";
import { partitionHandlers } from "./partition-handlers.ts";
import { triggerHandlers } from "./trigger-handlers.ts";

export interface PageContext {
  services: Services;
  dist: vscode.Uri;
  open(page: Page): void;
}

export function pageHandlers(context: PageContext): Omit<Handlers<ExtensionCalls>, "page"> {
  const { services } = context;
  const { projects, focus, launcher } = services;
  return {
    ...triggerHandlers(services),
    workspace: () => workspace(services),
    focus: () => focus.current,
    impact: (root) => services.analysis.impact(root),

    assetStatuses: async (root) => (await projects.at(root).readStatuses()) ?? [],
    assetHistory: async ({ root, ...request }) =>
      (await projects.at(root).read((runner) => runner.assetHistory(request))) ?? {
        materializations: [],
        checks: [],
      },
    run: ({ root, run }) => projects.at(root).read((runner) => runner.run(run)),
    latestRun: ({ location, job }) =>
      projects.at(location.root).read((runner) => latestRunOfJob(runner, location, job)),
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
      const remembered = rememberedChoices(target).config;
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
    tableRows: ({ root, ...request }) =>
      projects.at(root).withSession(({ calls }) => calls.tableRows(request)),
    tableProfile: ({ root, ...request }) =>
      projects.at(root).withSession(({ calls }) => calls.tableProfile(request)),
    copyText: async (text) => vscode.env.clipboard.writeText(text),
    simulate: ({ location, scenario }) =>
      projects.withCode(location, (runner, site) => runner.simulate({ ...site, scenario })),
    cancel: (address) => launcher.cancel(address),
    reexecute: async ({ from, debug, ...address }) => {
      const run = await launcher.reexecute(address, from, { debug });
      if (run) context.open({ kind: "run", root: address.root, run });
    },

    ...partitionHandlers(services),
    ...comparisonHandlers(services),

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

export function workspace({ analysis }: Services): Workspace {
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
