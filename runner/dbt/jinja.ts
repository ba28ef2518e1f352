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
// A call that is a whole tag, with at most a literal default and filters without arguments.
const printedRead = new RegExp(
  String.raw`\{\{[-+]?\s*env_var\s*\(\s*(?:${quoted})\s*(?:,\s*(?:${quoted}|\w+)\s*)?\)\s*(?:\|\s*\w+\s*)*-?\}\}`,
  "g",
);
const variableRead = /\benv_var\s*\(\s*(?:var\s*=\s*)?(?=([^,)]*))/g;
// What these print may become a value, and so a ref or a setting.
const capturesText = /config\s*\(|\{%[-+]?\s*end(?!if\b|for\b)/;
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

export interface VariablesRead {
  /** Those that may shape the manifest. A `*` stands for a part of a name that is computed. */
  shaping: string[];
  /** Those that a model only prints into its SQL. */
  printed: string[];
}

export function variablesIn(file: string, text: string): VariablesRead {
  const isPlainSql = /\.sql$/i.test(file) && !capturesText.test(text);
  const shaping = namesRead(isPlainSql ? text.replace(printedRead, "") : text);
  // These only open a connection, and a token may be another at each launch.
  const holdsSecrets = /(^|[\\/])(profiles|packages)\.yml$/.test(file);
  return {
    shaping: shaping.filter((name) => !holdsSecrets || !secretName.test(name)),
    printed: isPlainSql ? namesRead(text.match(printedRead)?.join(" ") ?? "") : [],
  };
}

/** YAML escapes a quote with a backslash, or by doubling it. */
export function namesRead(text: string): string[] {
  return [...text.matchAll(variableRead)].map(([, argument = ""]) =>
    argument
      .split(/[~+]/)
      .map((part) => /^\s*[\\"']+([\w.-]+)[\\"']+\s*$/.exec(part)?.[1] ?? "*")
      .join(""),
  );
}
