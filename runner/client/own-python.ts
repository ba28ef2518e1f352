import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import type { CodeLocation } from "../../common/model/code-location.ts";

/** As in Dagster, this comes first: one choice for a whole folder cannot suit all its locations. */
export function projectsOwnPython({ python }: Pick<CodeLocation, "python">): string | undefined {
  return python !== undefined && (!isAbsolute(python) || existsSync(python)) ? python : undefined;
}
