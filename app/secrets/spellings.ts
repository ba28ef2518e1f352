/** The ways in which a value is written once JSON, Python, a URL or HTML has escaped it. */

/** For each character of a value, all its spellings, in lower case. */
export type Spellings = string[][];

const namedEscapes: Record<string, string[]> = {
  "\n": ["\\n"],
  "\r": ["\\r", ""],
  "\t": ["\\t"],
  " ": ["+"],
  '"': ["&quot;", '""'],
  "'": ["&apos;", "''"],
  "&": ["&amp;"],
  "<": ["&lt;"],
  ">": ["&gt;"],
};

/** Unlike `toLowerCase`, this keeps each character at its offset. */
export function inLowerCase(text: string): string {
  return text.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

/** Each character is spelt on its own, since no two libraries agree on which ones to escape. */
export function spellingsOf(value: string): Spellings {
  return Array.from(value, spellingsOfCharacter);
}

function spellingsOfCharacter(character: string): string[] {
  if (/[A-Za-z\d]/.test(character)) return [character.toLowerCase()];
  const point = character.codePointAt(0) ?? 0;
  const bytes = [...Buffer.from(character)].map((byte) => hex(byte, 2));
  const units = character.split("").map((unit) => hex(unit.charCodeAt(0), 4));
  const once = [
    character,
    `\\${character}`,
    ...["%", "\\x"].map((mark) => mark + bytes.join(mark)),
    `\\u${units.join("\\u")}`,
    `\\x${hex(point, 2)}`,
    `&#${point};`,
    `&#x${hex(point, 2)};`,
    // Names of assets and tables are often made from a value in this way.
    "_",
    ...(namedEscapes[character] ?? []),
  ];
  // JSON may stand inside a Python string or a URL.
  const twice = once.flatMap((each) => [
    JSON.stringify(each).slice(1, -1),
    each.replace(/[^\w]/g, (mark) => `%${hex(mark.charCodeAt(0), 2)}`),
  ]);
  return [...new Set([...once, ...twice])];
}

/** How many of the value's characters follow each other from `start`, and where the last one ends. */
export function follow(
  text: string,
  start: number,
  spellings: Spellings,
): { count: number; end: number } {
  let [count, ends] = [0, [start]];
  for (const ways of spellings) {
    const next: number[] = [];
    for (const at of ends) {
      for (const way of ways) {
        if (text.startsWith(way, at) && !next.includes(at + way.length)) next.push(at + way.length);
      }
    }
    if (next.length === 0) break;
    [count, ends] = [count + 1, next];
  }
  return { count, end: Math.max(...ends) };
}

/** Base64 spells a value in three ways, by its offset. The ends depend on its neighbours, and are left off. */
export function inBase64(value: string): string[] {
  const bytes = Buffer.from(value);
  return [0, 1, 2].map((skipped) => {
    const whole = Math.floor((bytes.length - skipped) / 3) * 3;
    return bytes.subarray(skipped, skipped + whole).toString("base64");
  });
}

function hex(number: number, width: number): string {
  return number.toString(16).padStart(width, "0");
}
