/** Makes lenses whose commands are checked against the contract. */
import type { CodeLens } from "vscode-languageserver";
import { locationId, type CodeLocation } from "../../../common/model/code-location.ts";
import type { Selection } from "../../../common/model/run.ts";
import type { Commands } from "../../../common/protocol/commands.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import type { Statuses } from "../core/statuses.ts";

export type Action = NonNullable<CodeLens["command"]> & { runsCode?: boolean };

export interface LensContext {
  analysis: Analysis;
  location: CodeLocation;
  statuses: Statuses;
}

// An exception's message can be a page long.
const maxTitleLength = 80;

/** Editors draw `$(name)` as an icon, which users' text must not become. */
export function title(text: string, icon?: string): string {
  const short = text.length > maxTitleLength ? `${text.slice(0, maxTitleLength - 1)}…` : text;
  return (icon ? `$(${icon}) ` : "") + short.replaceAll("$(", "\\$(");
}

export function action<Name extends keyof Commands>(
  text: string,
  command: Name,
  argument: Commands[Name],
): Action {
  const runsCode = !command.startsWith("daglens.show");
  return { title: text, command, arguments: [argument], runsCode };
}

export function label(text: string): Action {
  return { title: text, command: "" };
}

/** "importing", while a launch that includes this definition has no run yet. */
export function startingLabel(
  { location, statuses }: LensContext,
  includes: (selection: Selection) => boolean,
): Action | undefined {
  const launch = statuses.starting.find(
    (each) => locationId(each.location) === locationId(location) && includes(each.selection),
  );
  return launch && label(title(launch.phase, "sync~spin"));
}
