import path from "node:path";
import { checkFolder } from "../../app/source/check.ts";
import { exitCodes, Refusal } from "../exit.ts";
import { existingFolder } from "../locations.ts";
import { thisCommand } from "../runner.ts";
import { asGitHubAnnotations, asJson, asText } from "./formats.ts";

export interface CheckFlags {
  json?: boolean;
  github?: boolean;
}

/** Prints what is wrong in a folder, and gives the exit code. */
export async function check(given: string, { json, github }: CheckFlags): Promise<number> {
  const folder = existingFolder(given);
  const { hasDefinitions, diagnostics, problems, unread, lineOf } = await checkFolder(
    folder,
    thisCommand,
  );
  for (const { file, message } of problems)
    console.error(`${path.relative(".", file)}: ${message}`);
  if (!hasDefinitions) throw new Refusal(`No Dagster definitions were found in ${folder}.`);

  const notes = unread.map(
    ({ span, reason }) =>
      `${path.relative(".", span.file)}:${span.start.line + 1}: not fully checked, as ${reason}`,
  );
  for (const note of new Set(notes)) console.error(note);
  const report = { diagnostics, lineOf, isPartial: unread.length + problems.length > 0 };
  if (json) console.log(asJson({ ...report, base: folder }));
  else if (github)
    console.log(
      asGitHubAnnotations({ ...report, base: process.env.GITHUB_WORKSPACE ?? process.cwd() }),
    );
  else console.log(asText({ ...report, base: process.cwd() }));
  return diagnostics.some(({ severity }) => severity === "error")
    ? exitCodes.failure
    : exitCodes.success;
}
