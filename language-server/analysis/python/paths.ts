/** The text of paths, which may be relative, as Python takes it apart. */
import { childPath, isAbsolute } from "../../../common/project/paths.ts";

export function join(...parts: string[]): string {
  return parts.reduce((head, tail) => {
    if (isAbsolute(tail) || head === "" || head === ".") return tail;
    return tail === "" ? head : childPath(head, tail);
  }, "");
}

export const nameOf = (text: string): string => text.slice(lastSeparator(text) + 1);

export const folderOf = (text: string): string =>
  text.slice(0, Math.max(lastSeparator(text), Number(text.startsWith("/"))));

export const suffixOf = (text: string): string => /(?<=.)\.[^.]*$/.exec(nameOf(text))?.[0] ?? "";

export const withoutSuffix = (text: string): string =>
  text.slice(0, text.length - suffixOf(text).length);

const lastSeparator = (text: string): number =>
  Math.max(text.lastIndexOf("/"), text.lastIndexOf("\\"));
