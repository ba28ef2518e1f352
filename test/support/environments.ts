/** Finds, among the pinned environments, one that has given packages. */
import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { environmentFiles } from "../../scripts/setup/python.ts";

/** The vitest project for which an environment is installed. */
export type Suite = "integration" | "wide";

/** Each line of `requirements` is `NAME` or `NAME==VERSION`. Those of `npm test` are preferred. */
export function environmentWith(requirements: string) {
  const wanted = linesOf(requirements);
  const candidates = [
    ...environments("integration", "current.txt"),
    ...environments("integration", "*.txt"),
    ...environments("wide", "wide/*.txt"),
  ];
  const found = candidates.find(({ pins }) =>
    wanted.every((line) => pins.some((pin) => pin === line || pin.startsWith(`${line}==`))),
  );
  if (!found) throw new Error(`No file in test/environments has all of: ${wanted.join(" ")}`);
  return found;
}

function environments(suite: Suite, pattern: string) {
  return globSync(join(environmentFiles, pattern))
    .sort()
    .map((file) => ({
      suite,
      name: basename(file, ".txt"),
      pins: linesOf(readFileSync(file, "utf8")),
    }));
}

/** In one spelling, since package names ignore case and the kind of dash. */
function linesOf(requirements: string) {
  const lines = requirements.toLowerCase().replaceAll("_", "-").split("\n");
  return lines.filter((line) => line !== "" && !line.startsWith("#"));
}
