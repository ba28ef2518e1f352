/** The text of paths, which may be relative, as Python takes it apart. */
import { childPath, isAbsolute } from "../../../common/project/paths.ts";

export function join(...parts: string[]): string {
  return parts.reduce((head, tail) => {
    if (isAbsolute(tail) || head === "" || head === ".") return tail;
    return tail === "" ? head : childPath(head, tail);
  }, "");
}

/** As `os.path.join`, which leaves the slashes that it is given as they are. */
export function joinWith(separator: string, parts: string[]): string {
  return parts.reduce((head, tail) => {
    if (isAbsolute(tail) || head === "") return tail;
    return head.endsWith("/") || head.endsWith(separator) ? head + tail : head + separator + tail;
  });
}

/** The names in a path or a pattern. On Windows, either slash divides them. */
export function partsOf(text: string, separator: string): string[] {
  return text.split(separator === "/" ? "/" : /[\\/]/).filter(Boolean);
}

/** The root or drive with which an absolute path begins. */
export const anchorOf = (text: string): string => /^([A-Za-z]:[\\/]|\\\\|\/)/.exec(text)?.[0] ?? "";

export const nameOf = (text: string): string => text.slice(lastSeparator(text) + 1);

export const folderOf = (text: string): string =>
  text.slice(0, Math.max(lastSeparator(text), anchorOf(text).length));

export const suffixOf = (text: string): string => /(?<=.)\.[^.]*$/.exec(nameOf(text))?.[0] ?? "";

export const withoutSuffix = (text: string): string =>
  text.slice(0, text.length - suffixOf(text).length);

const lastSeparator = (text: string): number =>
  Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\"));
