import { releasePython } from "../../app/python/release.ts";
import { existingFolder, findLocations } from "../locations.ts";
import { printReport } from "../terminal/print.ts";

export async function release(folder: string, flags: { json?: boolean }): Promise<void> {
  const { locations } = await findLocations({}, folder);
  const { isDone, text } = await releasePython([
    existingFolder(folder),
    ...locations.map(({ root }) => root),
  ]);
  printReport(flags, { released: isDone, message: text }, text);
  if (!isDone) process.exitCode = 1;
}
