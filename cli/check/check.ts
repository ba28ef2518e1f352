import path from "node:path";
import { isInside } from "../../common/project/paths.ts";
import { spanOf } from "../../language-server/analysis/syntax/source.ts";
import type { Workspace } from "../../language-server/analysis/workspace.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { checkWorkspace } from "../../language-server/rules/check-workspace.ts";
import { exitCodes, Refusal } from "../exit.ts";
import { existingFolder } from "../locations.ts";
import { asGitHubAnnotations, asJson, asText } from "./formats.ts";

export interface CheckFlags {
  json?: boolean;
  github?: boolean;
}

/** Prints what is wrong in a folder, and gives the exit code. */
export async function check(given: string, { json, github }: CheckFlags): Promise<number> {
  const folder = existingFolder(given);
  const workspace = await openWorkspace({ folders: [folder] });
  for (const { file, message } of workspace.problems)
    console.error(`${path.relative(".", file)}: ${message}`);
  if (workspace.locations.length === 0) {
    throw new Refusal(`No Dagster definitions were found in ${folder}.`);
  }

  const { sources, diagnostics: all } = checkWorkspace(workspace);
  const unread = new Set(unreadFiles(workspace));
  for (const note of unread) console.error(note);
  const isPartial = unread.size > 0 || workspace.problems.length > 0;
  const diagnostics = all.filter(({ span }) => isInside(folder, span.file));
  if (json) console.log(asJson({ diagnostics, sources, base: folder }));
  else if (github) {
    const base = process.env.GITHUB_WORKSPACE ?? process.cwd();
    console.log(asGitHubAnnotations({ diagnostics, sources, base, isPartial }));
  } else console.log(asText({ diagnostics, sources, base: process.cwd(), isPartial }));
  return diagnostics.some(({ severity }) => severity === "error")
    ? exitCodes.failure
    : exitCodes.success;
}

/** Syntax errors are Python's to report, but silence about such a file would pass for approval. */
function unreadFiles({ locations }: Workspace): string[] {
  const modules = locations.flatMap((analysis) => [...analysis.modules().values()]);
  return modules
    .flatMap(({ unit }) => unit.gaps)
    .map(({ at, reason }) => {
      const { file, start } = spanOf(at);
      return `${path.relative(".", file)}:${start.line + 1}: not fully checked, as ${reason}`;
    });
}
