import { releasePython } from "../../app/python/release.ts";
import { existingFolder, findLocations } from "../locations.ts";

export async function release(folder: string): Promise<void> {
  const { locations } = await findLocations({}, folder);
  const { isDone, text } = await releasePython([
    existingFolder(folder),
    ...locations.map(({ root }) => root),
  ]);
  console.log(text);
  if (!isDone) process.exitCode = 1;
}
