/** Prints or applies a project's migration. Standard output holds only the diff, for `git apply`. */
import { isUtf8 } from "node:buffer";
import { accessSync, constants, readFileSync, statSync, writeFileSync } from "node:fs";
import { relative, sep } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { counted } from "../../common/model/counted.ts";
import { walkFiles } from "../../common/project/walk.ts";
import { disk } from "../../language-server/disk.ts";
import { applyEdits, isMigratable, migrate } from "../../language-server/migration/migrate.ts";
import { pythonParser } from "../../language-server/open.ts";
import { exitCodes, Refusal } from "../exit.ts";
import { existingFolder } from "../locations.ts";

export interface MigrateFlags {
  write?: boolean;
}

export async function migrateFolder(folder: string, { write }: MigrateFlags): Promise<void> {
  const root = existingFolder(folder);
  const shown = (path: string): string => relative(".", path).replaceAll(sep, "/");

  const texts = new Map<string, string>();
  const notes: string[] = [];
  for (const path of walkFiles(disk, root).filter(isMigratable)) {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) continue;
    const bytes = orRefusal(() => readFileSync(path));
    // A byte order mark stays in the text, so that it is written back.
    if (isUtf8(bytes)) texts.set(path, bytes.toString());
    else if (/dagster|solid/.test(bytes.toString().replaceAll("\0", ""))) {
      notes.push(`${shown(path)}:1:1: Nothing was changed here: the file is not UTF-8.`);
    }
  }

  const { edits, handWork } = migrate(await pythonParser(), texts);
  // Half a migration would leave a project that no version of Dagster loads.
  if (write) for (const path of edits.keys()) orRefusal(() => accessSync(path, constants.W_OK));
  for (const [path, changes] of edits) {
    const before = texts.get(path) ?? "";
    const after = applyEdits(before, changes);
    if (write) orRefusal(() => writeFileSync(path, after));
    else process.stdout.write(diff(shown(path), before, after));
  }

  for (const { span, reason } of handWork) {
    notes.push(`${shown(span.file)}:${span.start.line + 1}:${span.start.character + 1}: ${reason}`);
  }
  console.error(summary(edits.size, write));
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

function orRefusal<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new Refusal((error as Error).message);
  }
}
