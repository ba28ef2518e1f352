/**
 * The file that a metadata text names, if it names one. Most people attach a path as a plain
 * string, so an entry called `path` or `…_path` counts too, from the folder that steps run in.
 */
export function localFile(root: string, name: string, text: string): string | undefined {
  if (text === "" || /\n|:\/\/|^[\\/]{2}/.test(text)) return undefined;
  if (/^(\/|[A-Za-z]:[\\/])./.test(text)) return text;
  return /(^|[_/ ])path$/i.test(name) ? `${root}/${text}` : undefined;
}

/** Leaves the project's folder off the paths in a text, since it is the same in all of them. */
export function withShortPaths(root: string, text: string): string {
  return ` ${text}`.replaceAll(` ${root}/`, " ").replaceAll(` ${root}\\`, " ").slice(1);
}
