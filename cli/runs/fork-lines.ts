/** Says why a run's steps came from where they did, and which line is the cause. */
import { relative } from "node:path";
import { describeFork, type Fork } from "../../common/model/fork.ts";
import { colors } from "../terminal/colors.ts";

export function forkLines(opening: string, fork: Fork): string[] {
  const { place } = fork;
  const cause =
    place && `    ${relative(".", place.file)}:${place.line}  ${colors.dim(place.code)}`;
  return [`${opening} ${describeFork(fork)}`, ...(cause ? [cause] : [])];
}

/** Only when the steps have waited for imports that the user could spare them. */
export function forkNote(fork: Fork): string[] {
  return fork.importSeconds === undefined ? [] : forkLines("Note:", fork);
}
