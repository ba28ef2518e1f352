/** Keeps secrets, and the values of environment variables, out of what is told to another program. */
import { keepRecent } from "../../common/collections.ts";
import { mapLeaves } from "./leaves.ts";
import { isCommon, isOrdinary, type ProjectFacts } from "./ordinary.ts";
import { minLength, Search, type Sought } from "./search.ts";
import {
  isReference,
  isSecretField,
  isSecretVariable,
  secretsByShape,
  type Stretch,
} from "./shapes.ts";
import { inBase64 } from "./spellings.ts";
import type { Variable } from "./variables.ts";

const unnamed = "[hidden]";
const standIn = /\$\{[^\s{}]+\}|\[hidden\]/g;
const maxFromFields = 200;
// A shorter line of a value is more likely to be a brace or a word than a part of a key.
const minLineLength = 16;
const minEncodedLength = 10;

export class Secrets {
  /** A value stays here when its variable changes, since old logs still hold it. */
  readonly #variables = new Map<string, Variable>();
  readonly #fromFields = new Map<string, Sought>();
  #fromVariables: Sought[] = [];
  #bySource = new Map<string, Sought[]>();
  #search: Search | undefined;
  #folder = "";

  learnVariables(variables: Variable[], project: ProjectFacts): void {
    for (const [name, value] of variables)
      this.#variables.set(`${name}=${value}`, [name, value.trim()]);
    this.#folder = project.folder;
    const sought = [...this.#variables.values()]
      .filter(([name, value]) => !isOrdinary(name, value, project))
      .flatMap(soughtFor)
      .concat(this.#writtenIn(project.sources));
    if (JSON.stringify(sought) !== JSON.stringify(this.#fromVariables)) this.#search = undefined;
    this.#fromVariables = sought;
  }

  /** A password in a run's config may also turn up in its logs. */
  learnFields(data: unknown): void {
    mapLeaves(data, (leaf, field) => {
      const isNew = typeof leaf === "string" && !this.#fromFields.has(leaf);
      if (isNew && isSecretValue(leaf, field) && !isCommon(leaf)) {
        const sought = { value: leaf, standIn: unnamed, isSecret: true };
        keepRecent(this.#fromFields, [leaf, sought], maxFromFields);
        this.#search = undefined;
      }
      return leaf;
    });
  }

  /** A copy of JSON data, in which `${NAME}` stands for a variable's value and `[hidden]` for any other secret. */
  hideIn(data: unknown): unknown {
    this.learnFields(settingsIn(data));
    const known = new Map<string, string>();
    const hide = (text: string): string =>
      known.get(text) ?? known.set(text, this.hide(text)).get(text) ?? "";
    const hideLeaf = (leaf: string | number, field: string): string | number => {
      const text = String(leaf);
      const hidden = field === "code" ? this.hide(text, { isCode: true }) : hide(text);
      if (hidden !== text) return hidden;
      return isSecretValue(leaf, field) ? unnamed : leaf;
    };
    return mapLeaves(data, hideLeaf, hide);
  }

  hide(text: string, options?: { isCode: boolean }): string {
    this.#search ??= new Search([...this.#fromVariables, ...this.#fromFields.values()]);
    const found = [
      ...this.#search
        .in(text)
        .map(({ start, end, sought }) => ({ start, end, by: sought.standIn })),
      ...secretsByShape(text, options).map((stretch) => ({ ...stretch, by: unnamed })),
    ].sort((a, b) => a.start - b.start || b.end - a.end);
    if (found.length === 0) return text;

    const kept = this.#keptIn(text);
    let [result, done, next] = ["", 0, 0];
    for (const { start, end, by } of found) {
      while ((kept[next]?.end ?? Infinity) < end) next += 1;
      if (end <= done || (kept[next]?.start ?? Infinity) <= start) continue;
      result += text.slice(done, Math.max(done, start)) + by;
      done = end;
    }
    return result + text.slice(done);
  }

  /** An asset or a partition may be named after a variable, and is then asked for by its stand-in. */
  restoreName(name: string): string {
    return name.replace(standIn, (written) => {
      const { value = "" } = this.#fromVariables.findLast((it) => it.standIn === written) ?? {};
      // Any other value could be taken apart on its way, and come back in an error.
      return /^[\w.-]+$/.test(value) ? value : written;
    });
  }

  /** A password that the source spells out, as a config's default does, may be printed bare. */
  #writtenIn(sources: string[]): Sought[] {
    const known = this.#bySource;
    this.#bySource = new Map(sources.map((text) => [text, known.get(text) ?? literalsIn(text)]));
    return [...this.#bySource.values()].flat();
  }

  /** What lies within the project's own path, or within a stand-in, is left alone. */
  #keptIn(text: string): Stretch[] {
    const kept = [...text.matchAll(standIn)].flatMap(({ 0: written, index }) =>
      written === unnamed || this.#fromVariables.some((it) => it.standIn === written)
        ? { start: index, end: index + written.length }
        : [],
    );
    const folder = this.#folder;
    for (let at = folder ? text.indexOf(folder) : -1; at >= 0; at = text.indexOf(folder, at + 1))
      kept.push({ start: at, end: at + folder.length });
    return kept.sort((a, b) => a.end - b.end);
  }
}

/** The value, and those parts and encodings of it that may be printed on their own. */
function soughtFor([name, value]: Variable): Sought[] {
  const isSecret = isSecretVariable(name);
  const inner = secretsByShape(value).map(({ start, end }) => value.slice(start, end));
  const secrets = [...inner, ...inner.map(decoded)].filter((each) => !isCommon(each));
  const lines = [value, ...inner]
    .flatMap((each) => each.split(/\r?\n|\\n/))
    .map((line) => line.trim())
    .filter((line) => line.length >= minLineLength && line !== value);
  const encoded = [...(isSecret ? [value] : []), ...secrets]
    .filter(({ length }) => length >= minEncodedLength)
    .flatMap(inBase64);
  return [
    { value, standIn: `\${${name}}`, isSecret },
    ...[...new Set([...secrets, ...lines, ...encoded])].map((part) => ({
      value: part,
      standIn: unnamed,
      isSecret: true,
    })),
  ];
}

/** Under such a name, a short text or one of only words is more often the name of a secret. */
function literalsIn(source: string): Sought[] {
  return secretsByShape(source, { isCode: true })
    .map(({ start, end }) => source.slice(start, end))
    .filter((value) => /^(?=.*\d)(?=.*[a-z])[^\s{}]{8,}$/.test(value))
    .map((value) => ({ value, standIn: unnamed, isSecret: true }));
}

function decoded(inUrl: string): string {
  try {
    return decodeURIComponent(inUrl);
  } catch {
    return inUrl;
  }
}

function isSecretValue(leaf: string | number, field: string): boolean {
  // A small number under such a name is a count.
  const isTelling = typeof leaf === "string" ? leaf !== "" : String(leaf).length >= minLength;
  return isTelling && isSecretField(field) && !isReference(String(leaf));
}

/** A table's cells are no part of these, since a column of tokens may hold any word. */
function settingsIn(data: unknown): unknown[] {
  if (typeof data !== "object" || data === null) return [];
  return Object.entries(data).flatMap(([name, value]): unknown[] =>
    ["config", "tags", "metadata"].includes(name) ? [value] : settingsIn(value),
  );
}
