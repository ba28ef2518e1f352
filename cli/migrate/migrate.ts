/** Prints or applies a project's migration. Standard output holds only the diff, for `git apply`. */
import { relative, sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { applyMigration, planMigration } from "../../app/source/migration.ts";
import { counted } from "../../common/model/counted.ts";
import { exitCodes } from "../exit.ts";
import { existingFolder } from "../locations.ts";
import { printJson } from "../terminal/print.ts";

export interface MigrateFlags {
  write?: boolean;
  json?: boolean;
}

export async function migrateFolder(
  folder: string,
  { write = false, json }: MigrateFlags,
): Promise<void> {
  const root = existingFolder(folder);
  const shown = (path: string): string => relative(".", path).replaceAll(sep, "/");

  const migration = await planMigration(root);
  const { rewrites, handWork } = migration;
  if (write) applyMigration(migration);
  if (handWork.length > 0) process.exitCode = exitCodes.failure;
  const diffs = (): { file: string; diff: string }[] =>
    rewrites.map(({ file, before, after }) => ({
      file: shown(file),
      diff: diff(shown(file), before, after),
    }));
  const left = handWork.map(({ file, position: { line, character }, reason }) => ({
    file: shown(file),
    line: line + 1,
    column: character + 1,
    reason,
  }));
  if (json) return printJson({ written: write, rewrites: diffs(), handWork: left });

  if (!write) for (const each of diffs()) process.stdout.write(each.diff);
  console.error(summary(rewrites.length, write));
  const notes = left.map(
    ({ file, line, column, reason }) => `${file}:${line}:${column}: ${reason}`,
  );
  if (notes.length > 0) console.error(["", "Needs hand work:", ...notes].join("\n"));
}

function diff(name: string, before: string, after: string): string {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    `a/${name}`,
    `b/${name}`,
    before,
    after,
    undefined,
    undefined,
    options,
  );
}

function summary(count: number, write: boolean): string {
  if (count === 0) return "There is nothing to rewrite.";
  const files = counted(count, "file");
  return write ? `Rewrote ${files}.` : `${files} would change. Add --write to apply this.`;
}
