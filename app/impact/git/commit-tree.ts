/** The entries of one commit, and which of the working tree's paths git would commit. */
import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { refusal } from "../../../common/protocol/problem-error.ts";
import { gitNow, outputOf } from "./program.ts";

export interface Stored {
  kind: "file" | "link" | "submodule";
  /** The id of its blob, or of a submodule's commit. */
  id: string;
}

export interface Folder {
  kind: "folder";
  parent?: Folder;
  entries: Map<string, Stored | Folder>;
  /** The names in it that are tracked now, or are new and not ignored. */
  counted: Set<string>;
}

const kinds: Record<string, Stored["kind"] | undefined> = { 120000: "link", 160000: "submodule" };

// Files of these kinds are small, and are edited many at a time.
const sourceExtensions = new Set([".py", ".sql", ".yml", ".yaml"]);
// Past this many processes, starting more costs more than fetching too much.
const narrowFetches = 2;

export class CommitTree {
  readonly root = newFolder();
  /** Submodules that are at another commit in the index. */
  readonly movedSubmodules: string[] = [];
  readonly #top: string;
  readonly #commit: string;
  readonly #blobs = new Map<string, Buffer>();
  #fetches = 0;

  constructor(top: string, commit: string) {
    this.#top = top;
    this.#commit = commit;
    const listing = gitNow(top, ["ls-tree", "-r", "-z", commit]).output;
    if (!listing) throw this.#incomplete();
    const present = (...flags: string[]): Buffer =>
      outputOf(gitNow(top, ["ls-files", "-z", ...flags]));
    const indexed = recordsIn(present("--stage", "-t"));
    const leftOut = new Set(indexed.flatMap(({ fields, path }) => (fields[0] === "S" ? path : [])));
    const submodules = new Map<string, string>();
    for (const { fields, path } of recordsIn(listing)) {
      const [mode = "", , id = ""] = fields;
      // What a sparse checkout leaves out is on neither side.
      if (leftOut.has(path) && !existsSync(join(top, path))) continue;
      const kind = kinds[mode] ?? "file";
      if (kind === "submodule") submodules.set(path, id);
      this.#store(path, { kind, id });
    }
    for (const { fields, path } of indexed) {
      this.#count(path);
      if (submodules.has(path) && submodules.get(path) !== fields[2])
        this.movedSubmodules.push(join(top, path));
    }
    for (const path of present("--others", "--exclude-standard").toString().split("\0"))
      this.#count(path);
  }

  /** One process serves the source files of a folder, or on a wide branch, of its neighbours too. */
  blob(folder: Folder, name: string, { id }: Stored): Buffer {
    if (!this.#blobs.has(id)) {
      const extension = extname(name);
      const around = (this.#fetches++ >= narrowFetches && folder.parent) || folder;
      const beside = sourceExtensions.has(extension)
        ? blobsIn(around, extension, around !== folder).filter((each) => !this.#blobs.has(each))
        : [];
      // Some releases of git give up at the first object that a partial clone lacks.
      if (!this.#fetch([id, ...beside]) && beside.length > 0) this.#fetch([id]);
    }
    const bytes = this.#blobs.get(id);
    if (bytes) return bytes;
    throw this.#incomplete();
  }

  #fetch(ids: string[]): boolean {
    const { output } = gitNow(this.#top, ["cat-file", "--batch"], ids);
    for (let at = 0; output && at < output.length;) {
      const start = output.indexOf("\n", at) + 1;
      const [id = "", , size] = output.toString("latin1", at, start - 1).split(" ");
      at = size === undefined ? start : start + Number(size) + 1;
      if (size !== undefined) this.#blobs.set(id, output.subarray(start, at - 1));
    }
    return output !== undefined;
  }

  #store(path: string, stored: Stored): void {
    const names = path.split("/");
    let folder = this.root;
    for (const name of names.slice(0, -1)) {
      const known = folder.entries.get(name);
      const inner = known?.kind === "folder" ? known : newFolder(folder);
      folder.entries.set(name, inner);
      folder = inner;
    }
    folder.entries.set(names.at(-1) ?? "", stored);
  }

  #count(path: string): void {
    let entry: Stored | Folder | undefined = this.root;
    for (const name of path.split("/")) {
      if (entry?.kind !== "folder") return;
      entry.counted.add(name);
      entry = entry.entries.get(name);
    }
  }

  #incomplete(): Error {
    return refusal("missing-objects", { folder: this.#top, commit: this.#commit.slice(0, 12) });
  }
}

function blobsIn({ entries }: Folder, extension: string, isDeep: boolean): string[] {
  return [...entries].flatMap(([name, entry]) => {
    if (entry.kind === "folder") return isDeep ? blobsIn(entry, extension, true) : [];
    return entry.kind === "file" && name.endsWith(extension) ? entry.id : [];
  });
}

function newFolder(parent?: Folder): Folder {
  return { kind: "folder", parent, entries: new Map(), counted: new Set() };
}

function recordsIn(output: Buffer): { fields: string[]; path: string }[] {
  return output
    .toString()
    .split("\0")
    .filter(Boolean)
    .map((record) => {
      const tab = record.indexOf("\t");
      return { fields: record.slice(0, tab).split(" "), path: record.slice(tab + 1) };
    });
}
