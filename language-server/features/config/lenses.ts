/** The lens that runs a job with the YAML file that it stands above. */
import type { CodeLens } from "vscode-languageserver";
import type { RunSpec } from "../../../common/model/run.ts";
import type { InitializationOptions } from "../../../common/protocol/language-server.ts";
import type { WorkspaceReport } from "../../rules/check-workspace.ts";
import { locationOf } from "../core/server.ts";
import { action, title } from "../lenses/lens.ts";

export function configLenses(
  { sites }: WorkspaceReport,
  file: string,
  { commands, canRun = true }: InitializationOptions,
): CodeLens[] {
  const site = sites.find(({ target, yamlFiles }) => target && yamlFiles?.includes(file));
  if (!site?.target || !commands) return [];
  const { location, selection } = site.target;
  const spec: RunSpec = { location, selection, configFiles: [file] };
  const job = selection.kind === "job" ? selection.name : undefined;
  const actions = [
    action(
      title(`${job === undefined ? "Materialize" : `Run ${job}`} with this config`, "play"),
      "daglens.launch",
      spec,
    ),
    action("Debug", "daglens.debug", spec),
    ...(job === undefined ? [] : [action("Show job", "daglens.showJob", { location, job })]),
  ];
  const { range } = locationOf(site.span);
  return actions.flatMap(({ runsCode, ...command }) =>
    runsCode && !canRun ? [] : { range, command },
  );
}
