/** Which variables tell nothing, so that hiding their values would only spoil an answer. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isInside } from "../../common/project/paths.ts";
import { minLength } from "./search.ts";
import { isSecretVariable } from "./shapes.ts";

export interface ProjectFacts {
  folder: string;
  /** The Python files that the project imports. */
  sources: string[];
}

/** These describe the terminal and the account, and not the project. */
const ofTheSystem =
  /^(_|(OLD)?PWD|USER(NAME)?|LOGNAME|SHELL|(COLOR)?TERM(_PROGRAM.*)?|LANG(UAGE)?|LC_\w+|TZ|EDITOR|VISUAL|PAGER|OS|XDG_SESSION_\w+|npm_(command|lifecycle_event|package_\w+))$/;

/** Switches and levels, and the words that Daglens's own answers are made of. */
const commonWords = new Set(
  `true false none null auto always never enabled disabled default unknown dagster daglens python
  debug info warning error critical succeeded failed canceled skipped running queued waiting missing
  materialized outdated blocked external hourly daily weekly monthly static dynamic latest added
  removed changed before after asset assets check checks code column columns config file group json
  kind level line lines message metadata more name number partition path rows state status step steps
  summary table tags text time total type user value password secret token`.split(/\s+/),
);

const smallNumberOrDate = /^(-?\d{1,5}(\.\d+)*|\d{4}-\d\d-\d\d)$/;

export function isCommon(value: string): boolean {
  return value.length < minLength || commonWords.has(value.toLowerCase());
}

export function isOrdinary(name: string, value: string, project: ProjectFacts): boolean {
  if (isCommon(value) || ofTheSystem.test(name)) return true;
  if (isSecretVariable(name)) return false;
  return smallNumberOrDate.test(value) || isOwnPath(value, project) || isOwnWord(value, project);
}

/** The project's folder, one above it, or a file in it. */
function isOwnPath(value: string, { folder }: ProjectFacts): boolean {
  const path = resolve(folder, value);
  return isInside(path, folder) || (isInside(folder, path) && existsSync(path));
}

/** With `SCHEMA=sales`, the group that the source calls `sales` must keep its name. */
function isOwnWord(value: string, { sources }: ProjectFacts): boolean {
  if (!/^[a-z_]+$/i.test(value)) return false;
  const word = new RegExp(`(?<![A-Za-z\\d])${value}(?![A-Za-z\\d])`);
  return sources.some((source) => word.test(source));
}
