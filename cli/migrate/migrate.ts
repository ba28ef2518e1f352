/** Prints or applies a project's migration. Standard output holds only the diff, for `git apply`. */
import { relative, sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { applyMigration, planMigration } from "../../app/source/migration.ts";
import { counted } from "../../common/model/counted.ts";
import { exitCodes } from "../exit.ts";
import { existingFolder } from "../locations.ts";

export interface MigrateFlags {
  write?: boolean;
}

export async function migrateFolder(folder: string, { write }: MigrateFlags): Promise<void> {
  const root = existingFolder(folder);
  const shown = (path: string): string => relative(".", path).replaceAll(sep, "/");

  const migration = await planMigration(root);
  const { rewrites, handWork } = migration;
  if (write) applyMigration(migration);
  else
    for (const { file, before, after } of rewrites)
      process.stdout.write(diff(shown(file), before, after));

  const notes = handWork.map(
    ({ file, position: { line, character }, reason }) =>
      `${shown(file)}:${line + 1}:${character + 1}: ${reason}`,
  );
  console.error(summary(rewrites.length, write));
  if (notes.length === 0) return;
  console.error(["", "Needs hand work:", ...notes].join("\n"));
  process.exitCode = exitCodes.failure;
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

function summary(count: number, write = false): string {
  if (count === 0) return "There is nothing to rewrite.";
  const files = counted(count, "file");
  return write ? `Rewrote ${files}.` : `${files} would change. Add --write to apply this.`;
}
