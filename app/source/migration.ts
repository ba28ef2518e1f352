/** Works out and applies a project's move from solids to ops. */
import { isUtf8 } from "node:buffer";
import { accessSync, constants, readFileSync, statSync, writeFileSync } from "node:fs";
import type { Position } from "../../common/model/span.ts";
import { walkFiles } from "../../common/project/walk.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { disk } from "../../language-server/disk.ts";
import { applyEdits } from "../../language-server/migration/draft.ts";
import { isMigratable, migrate } from "../../language-server/migration/migrate.ts";
import { pythonParser } from "../../language-server/open.ts";

export interface Migration {
  rewrites: { file: string; before: string; after: string }[];
  handWork: { file: string; position: Position; reason: string }[];
}

export async function planMigration(root: string): Promise<Migration> {
  const texts = new Map<string, string>();
  const unread: Migration["handWork"] = [];
  for (const file of walkFiles(disk, root).filter(isMigratable)) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    const bytes = orRefusal(() => readFileSync(file));
    // A byte order mark stays in the text, so that it is written back.
    if (isUtf8(bytes)) texts.set(file, bytes.toString());
    else if (/dagster|solid/.test(bytes.toString().replaceAll("\0", ""))) {
      const reason = "Nothing was changed here: the file is not UTF-8.";
      unread.push({ file, position: { line: 0, character: 0 }, reason });
    }
  }
  const { edits, handWork } = migrate(await pythonParser(), texts);
  return {
    rewrites: [...edits].map(([file, changes]) => {
      const before = texts.get(file) ?? "";
      return { file, before, after: applyEdits(before, changes) };
    }),
    handWork: [
      ...unread,
      ...handWork.map(({ span, reason }) => ({ file: span.file, position: span.start, reason })),
    ],
  };
}

export function applyMigration({ rewrites }: Migration): void {
  // Half a migration would leave a project that no version of Dagster loads.
  for (const { file } of rewrites) orRefusal(() => accessSync(file, constants.W_OK));
  for (const { file, after } of rewrites) orRefusal(() => writeFileSync(file, after));
}

function orRefusal<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw refusal("file-not-accessible", { cause: (error as Error).message });
  }
}
