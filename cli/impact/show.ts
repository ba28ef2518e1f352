/** The work of `daglens impact`. */
import { impactOf } from "../../app/impact/impact.ts";
import type { LocationFlags } from "../flags/project.ts";
import { existingFolder, findLocations } from "../locations.ts";
import { printJson } from "../terminal/print.ts";
import { impactAsMarkdown } from "./markdown.ts";
import { impactAsText } from "./text.ts";

export interface ImpactFlags extends LocationFlags {
  json?: boolean;
  markdown?: boolean;
}

export async function showImpact(revision: string | undefined, flags: ImpactFlags): Promise<void> {
  const isNamed =
    flags.pythonFile ??
    flags.moduleName ??
    flags.packageName ??
    flags.autoloadDefsModuleName ??
    flags.attribute;
  const impact = await impactOf({
    revision,
    folder: existingFolder(isNamed ? "." : (flags.workingDirectory ?? ".")),
    locations: isNamed ? (await findLocations(flags)).locations : undefined,
  });
  if (flags.json) printJson(impact);
  else console.log(flags.markdown ? impactAsMarkdown(impact) : impactAsText(impact));
}
