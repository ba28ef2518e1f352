/** The text and syntax of files: unsaved text over saved, and the last good syntax over broken. */
import type { FileSystem, Listing } from "../../common/project/file-system.ts";
import { childPath, isInside } from "../../common/project/paths.ts";
import type { SourceFiles } from "./evaluator/program.ts";
import type { Parse } from "./syntax/parser.ts";
import { Source } from "./syntax/source.ts";
import type { ParsedFile } from "./syntax/tree.ts";

export class Texts implements SourceFiles, FileSystem {
  readonly home?: string;
  /** Goes up whenever a file or a folder reads differently. */
  version = 0;
  readonly #disk: FileSystem;
  readonly #parse: Parse;
  readonly #unsaved = new Map<string, string>();
  readonly #sources = new Map<string, Source | undefined>();
  readonly #current = new Map<string, ParsedFile>();
  readonly #lastGood = new Map<string, ParsedFile>();
  readonly #listings = new Map<string, Listing | undefined>();
  readonly #digests = new Map<string, string | undefined>();

  constructor(disk: FileSystem, parse: Parse) {
    this.home = disk.home;
    this.#disk = disk;
    this.#parse = parse;
  }

  list(folder: string): Listing | undefined {
    if (!this.#listings.has(folder)) this.#listings.set(folder, this.#disk.list(folder));
    return this.#listings.get(folder);
  }

  isLoop(folder: string): boolean {
    return this.#disk.isLoop?.(folder) ?? false;
  }

  read(file: string): string | undefined {
    return this.source(file)?.text;
  }

  source(file: string): Source | undefined {
    if (!this.#sources.has(file)) {
      const text = this.#unsaved.get(file) ?? this.#disk.read(file);
      this.#sources.set(file, text === undefined ? undefined : new Source(file, text));
    }
    return this.#sources.get(file);
  }

  /** A hash of the content, whatever its line ends. A data file may be large, so its text is not kept. */
  digest(file: string, hash: (text: string) => string): string | undefined {
    if (!this.#digests.has(file)) {
      const text =
        this.#sources.get(file)?.text ?? this.#unsaved.get(file) ?? this.#disk.read(file);
      const isBinary = !this.#unsaved.has(file) && text !== undefined && /[\0\ufffd]/.test(text);
      const content =
        (isBinary && this.#disk.readBinary?.(file)) || text?.replace(/^\ufeff|\r(?=\n)/g, "");
      this.#digests.set(file, content === undefined ? undefined : hash(content));
    }
    return this.#digests.get(file);
  }

  /** The syntax of the text as it is, flaws and all. */
  current(file: string): ParsedFile | undefined {
    const source = this.source(file);
    const cached = this.#current.get(file);
    if (!source || cached?.source === source) return source && cached;
    const parsed = this.#withEncodingFlaw(this.#parse(source));
    this.#current.set(file, parsed);
    if (parsed.flaw) this.#lastGood.get(file)?.source.standInFor(source);
    else this.#lastGood.set(file, parsed);
    return parsed;
  }

  /** Python refuses such a file, though it lets stray bytes pass in a comment. */
  #withEncodingFlaw(parsed: ParsedFile): ParsedFile {
    const { source } = parsed;
    const stray = source.text.includes("\ufffd") ? /^[^#\n]*?\ufffd/m.exec(source.text) : null;
    if (!stray || this.hasUnsavedEdits(source.file) || !this.#disk.isMisencoded?.(source.file))
      return parsed;
    const end = stray.index + stray[0].length;
    return {
      ...parsed,
      flaw: { reason: "the file is not UTF-8", at: { source, start: end - 1, end } },
    };
  }

  /** The syntax to evaluate. */
  parsed(file: string): ParsedFile | undefined {
    const current = this.current(file);
    return current?.flaw ? (this.#lastGood.get(file) ?? current) : current;
  }

  brokenFiles(): string[] {
    return [...this.#current.keys()].filter((file) => this.current(file)?.flaw);
  }

  /** It counts from the next `reread`. With no text, the saved one counts again. */
  setUnsaved(file: string, text: string | undefined): void {
    if (text === undefined) this.#unsaved.delete(file);
    else this.#unsaved.set(file, text);
  }

  /** Says whether the file reads differently now than when it was last asked for. */
  reread(file: string): boolean {
    if (this.#digests.delete(file)) this.version++;
    if (!this.#sources.has(file)) return false;
    const text = this.#unsaved.get(file) ?? this.#disk.read(file);
    if (text === this.#sources.get(file)?.text) return false;
    this.version++;
    this.#sources.set(file, text === undefined ? undefined : new Source(file, text));
    if (text === undefined)
      for (const syntax of [this.#current, this.#lastGood]) syntax.delete(file);
    return true;
  }

  hasUnsavedEdits(file: string): boolean {
    return this.#unsaved.has(file) && this.#unsaved.get(file) !== this.#disk.read(file);
  }

  wasParsed(file: string): boolean {
    return this.#current.has(file);
  }

  wasListed(folder: string): boolean {
    return this.#listings.has(folder);
  }

  openFiles(): string[] {
    return [...this.#unsaved.keys()];
  }

  /** The files at or below a path that have been asked for. */
  readBelow(path: string): string[] {
    return [...this.#sources.keys(), ...this.#digests.keys()].filter((file) =>
      isInside(path, file),
    );
  }

  /** Lists a folder anew, and gives the paths of the entries that have come or gone. */
  relist(folder: string): string[] {
    if (!this.#listings.has(folder)) return [];
    const before = this.#listings.get(folder);
    this.#listings.delete(folder);
    const after = this.list(folder);
    const names = new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])]);
    const changed = [...names]
      .filter((name) => before?.get(name) !== after?.get(name))
      .map((name) => childPath(folder, name));
    if (changed.length > 0) this.version++;
    for (const inner of changed.length > 0 ? [...this.#listings.keys()] : []) {
      if (changed.some((path) => isInside(path, inner))) this.#listings.delete(inner);
    }
    return changed;
  }

  /** Forgets all that was read from the disk, but keeps the syntax of texts that are unchanged. */
  rereadAll(): void {
    this.version++;
    this.#listings.clear();
    this.#digests.clear();
    for (const file of [...this.#sources.keys()]) this.reread(file);
  }
}
