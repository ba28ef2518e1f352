/**
 * The file that a metadata text names, if it names one. Most people attach a path as a plain
 * string, so an entry called `path` or `…_path` counts too, from the folder that steps run in.
 */
export function localFile(root: string, name: string, text: string): string | undefined {
  if (text === "" || /\n|:\/\/|^[\\/]{2}/.test(text)) return undefined;
  if (/^(\/|[A-Za-z]:[\\/])./.test(text)) return text;
  return /(^|[_/ ])path$/i.test(name) ? `${root}/${text}` : undefined;
}
