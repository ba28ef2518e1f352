/** The lens that runs a job with the YAML file that it stands above. */
import type { CodeLens } from "vscode-languageserver";
import type { RunSpec } from "../../../common/model/run.ts";
import type { InitializationOptions } from "../../../common/protocol/language-server.ts";
import type { WorkspaceReport } from "../../rules/check-workspace.ts";
import { action, title } from "../lenses/lens.ts";
import { locationOf } from "../server.ts";

export function configLenses(
  { sites }: WorkspaceReport,
  file: string,
  { commands, canRun = true }: InitializationOptions,
): CodeLens[] {
  const site = sites.find(({ job, yamlFiles }) => job && yamlFiles?.includes(file));
  if (!site?.job || !commands) return [];
  const { location, name } = site.job;
  const spec: RunSpec = { location, selection: { kind: "job", name }, configFiles: [file] };
  const actions = [
    action(title(`Run ${name} with this config`, "play"), "daglens.launch", spec),
    action("Debug", "daglens.debug", spec),
    action("Show job", "daglens.showJob", { location, job: name }),
  ];
  const { range } = locationOf(site.span);
  return actions.flatMap(({ runsCode, ...command }) =>
    runsCode && !canRun ? [] : { range, command },
  );
}
