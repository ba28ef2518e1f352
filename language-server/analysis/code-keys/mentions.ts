/** The files that a text names. It may be a path, or a command or a query that holds some. */
import { anyText } from "./templates.ts";

export interface Access {
  /**
   * `folder` reads a file, or all that is in a folder. `mention` only spells a name out. `create`
   * writes a file only if there is none.
   */
  mode: "read" | "folder" | "mention" | "write" | "create";
  template: string;
}

export const accessId = ({ mode, template }: Access): string => `${mode} ${template}`;

export const isWrite = ({ mode }: Access): boolean => mode === "write" || mode === "create";

const quotedPath =
  /(?:\b(to)\s+|\b(from\s+|join\s+|(?:read_\w+|\w+_scan)\(\s*\[?\s*))?['"]([^'"\n]*(?:\.[A-Za-z]\w{0,9}|\/\*+))['"]/gi;
const endsInSuffix = /\.[A-Za-z]\w{0,9}$/;

export function mentionsIn(text: string): Access[] {
  if (!/[.*]/.test(text)) return [];
  const quoted = [...text.matchAll(quotedPath)].flatMap(([, to, from, template = ""]): Access[] => {
    if (to) return [{ mode: "write", template }];
    const modes: Access["mode"][] = from ? ["mention", "read"] : ["mention"];
    return modes.map((mode) => ({ mode, template }));
  });
  const words = /['"\n]/.test(text) ? [] : [text, ...text.split(/[ =]/)];
  return [...quoted, ...mentioned(words)];
}

/** The scripts and other files of a command, which may come as one text or as its words. */
export function mentionsInCommand(texts: string[]): Access[] {
  const words = texts.flatMap((text) => text.split(/[\s='";<]+/));
  const modules = words
    .filter((_, index) => words[index - 1] === "-m")
    .map((name) => name.replaceAll(".", "/"));
  return mentioned([...words, ...modules.flatMap((path) => [`${path}.py`, `${path}/__main__.py`])]);
}

function mentioned(words: string[]): Access[] {
  return [...new Set(words)]
    .filter((word) => endsInSuffix.test(word))
    .map((word) => ({ mode: "mention", template: word.replace(/^(?=\.\w+$)/, anyText) }));
}
