/** What of a file can matter to dbt's parse. The Jinja is only cut out here, and never evaluated. */

const quoted = String.raw`"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'`;
// A tag that is not closed takes the rest of the file, so that any edit after it counts.
const tagOrComment = new RegExp(
  String.raw`\{#[^]*?#\}|\{\{(?:${quoted}|[^"'])*?\}\}|\{%(?:${quoted}|[^"'])*?%\}|\{[{%#][^]*`,
  "g",
);
const isComment = /^\{#[^]*#\}$/;
// The text within any other block may become a value, and so a ref or a setting.
const endsOtherBlock = /^\{%[-+]?\s*end(?!if\b|for\b)/;
const variableRead = /(\{\{-?\s*)?\benv_var\(\s*\\?["'](\w+)/g;
const secretName = /SECRET|PASSWORD|TOKEN|KEY/i;

/** Whether two texts of a model must have the same refs, sources and config. */
export function hasSameJinja(before: string, after: string): boolean {
  return jinjaOf(before) === jinjaOf(after);
}

function jinjaOf(text: string): string {
  // In a raw block, what looks like a tag is none.
  if (/\{%[-+]?\s*raw\b/.test(text)) return text;
  const tags = [...text.matchAll(tagOrComment)].filter(([tag]) => !isComment.test(tag));
  // Such a tag was cut short at the end of a dictionary, so its real end is not known.
  if (tags.some(([tag]) => !isBalanced(tag))) return text;
  const lastBlock = tags.findLast(([tag]) => endsOtherBlock.test(tag));
  const firstBlock = tags.find(([tag]) => tag.startsWith("{%"));
  const blocks = lastBlock ? text.slice(firstBlock?.index, lastBlock.index) : "";
  return JSON.stringify([blocks, ...tags.map(([tag]) => tag)]);
}

function isBalanced(tag: string): boolean {
  const code = tag.replace(new RegExp(quoted, "g"), "");
  return code.split("{").length === code.split("}").length;
}

/** The environment variables that may shape the manifest. One that is only printed into SQL cannot. */
export function variablesIn(file: string, text: string): string[] {
  return [...text.matchAll(variableRead)].flatMap(([, isPrinted, name = ""]) => {
    const isPlainSql = isPrinted && file.endsWith(".sql") && !/config\(|\{%-?\s*set/.test(text);
    return isPlainSql || secretName.test(name) ? [] : name;
  });
}
