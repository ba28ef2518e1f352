/** The nodes for files that are not Python, with the files that those name in turn. */
import { addTo } from "../../../common/collections.ts";
import type { CodeKey, CodePart } from "../../../common/model/code-key.ts";
import type { Texts } from "../texts.ts";
import { Reach, type Hash } from "./digest.ts";
import { accessId, isWrite, mentionsIn, type Access } from "./mentions.ts";
import type { ProjectFiles } from "./project-files.ts";
import { rootMark } from "./templates.ts";

// Templates include others, and tables of settings name their queries.
const namesOthers = /\.(sql|j2|jinja2?|tmpl|tpl|html|ya?ml|toml|json|sh)$/i;
const maxSearchedLength = 200_000;
// What git ignores may be a whole data lake. These hold for each pattern.
const maxIgnoredFiles = 1_000;
const maxIgnoredLength = 32 * 2 ** 20;

export class FileReach {
  /** By absolute path. */
  readonly read = new Set<string>();
  readonly #texts: Texts;
  readonly #files: ProjectFiles;
  readonly #hash: Hash;
  readonly #script: (path: string) => Reach;
  readonly #written = new Map<string, string[]>();
  readonly #nodes = new Map<string, Reach>();

  constructor(texts: Texts, files: ProjectFiles, hash: Hash, script: (path: string) => Reach) {
    this.#texts = texts;
    this.#files = files;
    this.#hash = hash;
    this.#script = script;
  }

  accessed(accesses: Access[]): Reach[] {
    return accesses
      .filter((access) => !isWrite(access))
      .map((access) =>
        this.#node(accessId(access), () => {
          const { files, ignored = [], written = [], isOutside } = this.#files.matches(access);
          if (isOutside && written.length > 0) this.#written.set(accessId(access), written);
          const few = this.#firstOf(ignored);
          const next = [...files, ...few].map((file) => this.#followed(file));
          return { next, readsOutside: isOutside || few.length < ignored.length || undefined };
        }),
      );
  }

  /** For the key of each read, the files that it leaves out because a run may write them. */
  written(): Map<CodeKey, string[]> {
    const found = new Map<CodeKey, string[]>();
    for (const [id, files] of this.#written) {
      const key = this.#nodes.get(id)?.key;
      if (key) for (const file of files) addTo(found, key, this.#files.absolute(file));
    }
    return found;
  }

  /** The files that a text in `path` names: beside it, or else anywhere. */
  namedIn(path: string, text: string): Reach[] {
    const folder = `${rootMark}/${this.#files.relative(path)}/..`;
    const words = new Set(text.match(/(?<![\w./*-])[\w./*-]*\.[A-Za-z]\w{0,9}(?![\w./])/g));
    const accesses = mentionsIn(text);
    const written = accesses.flatMap(({ mode, template }) => (mode === "write" ? template : []));
    // A query's own paths start at the current directory.
    const read = accesses.filter(
      ({ mode, template }) => mode === "read" && !written.includes(template),
    );
    return this.accessed([
      ...read,
      ...[...words]
        .filter((word) => !written.includes(word))
        .map((word): Access => {
          const beside: Access = { mode: "mention", template: `${folder}/${word}` };
          if (word.includes("*") || this.#files.matches(beside).files.length > 0) return beside;
          return { mode: "mention", template: word.replace(/^\/+/, "") };
        }),
    ]);
  }

  /** The file by itself, whoever writes it. */
  whole(path: string): Reach {
    return this.#node(`whole ${path}`, () => {
      this.read.add(path);
      const hash = this.digestOf(path)?.hash;
      if (hash === undefined) return { readsOutside: true };
      const file = this.#files.relative(path);
      const part: CodePart = {
        file,
        name: "",
        kind: /\.sql$/i.test(file) ? "sql" : "file",
        line: 0,
        hash,
      };
      return { parts: [part] };
    });
  }

  digestOf(path: string): { hash: string; length: number } | undefined {
    const digest = this.#texts.digest(path, (text) => `${this.#hash(text)} ${text.length}`);
    const [hash, length] = digest?.split(" ") ?? [];
    return hash === undefined ? undefined : { hash, length: Number(length) };
  }

  /** As many as are quick to hash. */
  #firstOf(files: string[]): string[] {
    let left = maxIgnoredLength;
    return files.slice(0, maxIgnoredFiles).filter((file) => {
      if (left <= 0) return false;
      left -= this.digestOf(this.#files.absolute(file))?.length ?? 0;
      return true;
    });
  }

  #followed(file: string): Reach {
    const path = this.#files.absolute(file);
    if (file.endsWith(".py")) return this.#script(path);
    if (!namesOthers.test(file)) return this.whole(path);
    return this.#node(`followed ${path}`, () => {
      const text = this.#texts.read(path) ?? "";
      const named = text.length > maxSearchedLength ? [] : this.namedIn(path, text);
      return { next: [this.whole(path), ...named] };
    });
  }

  #node(id: string, expand: Reach["expand"]): Reach {
    const node = this.#nodes.get(id) ?? new Reach(expand);
    this.#nodes.set(id, node);
    return node;
  }
}
