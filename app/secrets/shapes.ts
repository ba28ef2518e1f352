/** Secrets that are known by how they look, or by the name that they stand under. */

export interface Stretch {
  start: number;
  end: number;
}

const word = String.raw`(?:pass(?:word|wd|phrase)|secret|token|credentials?|(?:api|access|account|private|secret|signing)[_-]?key)`;
const secretField = new RegExp(
  String.raw`(?:${word}|authorization|cookie|(?<![a-z])pwd|^pass)$`,
  "i",
);
const secretVariable = /SECRET|PASS|TOKEN|CREDENTIAL|PRIVATE|KEY|AUTH|(^|_)(PWD?|PIN|SALT)($|_)/i;

/** The last group of each is the secret. Each gap has a limit, so that a huge line takes linear time. */
const inAnyText = [
  /:\/\/[^\s:/@]{0,200}:([^\s/]{1,500})@/dg,
  new RegExp(
    String.raw`${word}(?:\\?["']\]?)?(?:: ?\w{1,20})? ?[:=] ?b?(\\?["'])((?:(?!\1).){1,5000})\1`,
    "dgi",
  ),
  /\b(?:Bearer|Basic) (?=[\w.~+/-]{0,100}[\d=])([\w.~+/=-]{12,})/dg,
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----([\w\s+/=\\:,]+)/dg,
  /\b((?:AKIA|ASIA)[A-Z\d]{16}|(?:gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|sk-|AIza)[\w-]{20,})/dg,
  /(?<![\w-])(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]*)/dg,
];

/** In a line of Python, such a word without quotes is a variable's name. */
const outsideCode = [
  new RegExp(
    String.raw`(?:${word}|\bpwd|\bsig|signature)=(?!None\b)([^\s"'&;,()[\]\\]{3,5000})(?![^\s"'&;,)\]\\])`,
    "dgi",
  ),
  new RegExp(String.raw`${word}: (?=[^\s\d]{0,100}\d)([^\s"',]{8,})`, "dgi"),
];

/** Such a text says where a secret comes from, or already stands in for one. */
const reference = /^(\$?\{.*\}|\[hidden\]|\*+|%s)$/;

export function isSecretField(name: string): boolean {
  return secretField.test(name);
}

export function isSecretVariable(name: string): boolean {
  return secretVariable.test(name);
}

export function isReference(text: string): boolean {
  return reference.test(text);
}

export function secretsByShape(text: string, { isCode = false } = {}): Stretch[] {
  return [...inAnyText, ...(isCode ? [] : outsideCode)].flatMap((shape) =>
    // Most texts have no secret, and `matchAll` copies the expression.
    text.search(shape) < 0
      ? []
      : [...text.matchAll(shape)].flatMap(({ indices }) => {
          const [start, end] = indices?.at(-1) ?? [0, 0];
          return isReference(text.slice(start, end)) ? [] : { start, end };
        }),
  );
}
