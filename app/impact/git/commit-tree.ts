/** The entries of one commit, and which of the working tree's paths git would commit. */
import { existsSync } from "node:fs";
import { extname, join } from "node:path";
import { refusal } from "../../../common/protocol/problem-error.ts";
import type { BytesAt } from "../../../language-server/disk.ts";
import { isBlob } from "./checked-out.ts";
import { gitNow, outputOf } from "./program.ts";

export interface Stored {
  kind: "file" | "link" | "submodule";
  /** The id of its blob, or of a submodule's commit. */
  id: string;
  /** From the top of its repository. */
  path: string;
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
export const sourceExtensions = new Set([".py", ".sql", ".yml", ".yaml"]);
// Past this many processes, starting more costs more than fetching too much.
const narrowFetches = 2;

export class CommitTree {
  readonly root = newFolder();
  /** Submodules that are at another commit in the index. */
  readonly movedSubmodules: string[] = [];
  readonly #top: string;
  readonly #commit: string;
  readonly #blobs = new Map<string, Buffer>();
  readonly #bytesNow: BytesAt;
  #fetches = 0;

  constructor(top: string, commit: string, bytesNow: BytesAt) {
    this.#top = top;
    this.#bytesNow = bytesNow;
    this.#commit = commit;
    const listing = gitNow(top, ["ls-tree", "-r", "-z", commit]).output;
    if (!listing) throw this.#incomplete();
    const flags = ["-z", "-t", "--stage", "--others", "--exclude-standard"];
    const present = recordsIn(outputOf(gitNow(top, ["ls-files", ...flags])));
    const leftOut = new Set(present.flatMap(({ fields, path }) => (fields[0] === "S" ? path : [])));
    const submodules = new Map<string, string>();
    for (const { fields, path } of recordsIn(listing)) {
      const [mode = "", , id = ""] = fields;
      // What a sparse checkout leaves out is on neither side.
      if (leftOut.has(path) && !existsSync(join(top, path))) continue;
      const kind = kinds[mode] ?? "file";
      if (kind === "submodule") submodules.set(path, id);
      this.#store({ kind, id, path });
    }
    for (const { fields, path } of present) {
      this.#count(path);
      const [, , id] = fields;
      if (id !== undefined && submodules.has(path) && submodules.get(path) !== id)
        this.movedSubmodules.push(join(top, path));
    }
  }

  /** One process serves the edited source files of a folder, or on a wide branch, of its neighbours too. */
  blob(folder: Folder, { id, path }: Stored): Buffer {
    if (!this.#blobs.has(id)) {
      const extension = extname(path);
      const around = (this.#fetches++ >= narrowFetches && folder.parent) || folder;
      const beside = sourceExtensions.has(extension)
        ? filesIn(around, extension, around !== folder)
            .filter((each) => !this.#blobs.has(each.id) && this.#isEdited(each))
            .map((each) => each.id)
        : [];
      // Some releases of git give up at the first object that a partial clone lacks.
      if (!this.#fetch([id, ...beside]) && beside.length > 0) this.#fetch([id]);
    }
    const bytes = this.#blobs.get(id);
    if (bytes) return bytes;
    throw this.#incomplete();
  }

  #isEdited({ id, path }: Stored): boolean {
    const now = this.#bytesNow(join(this.#top, path));
    return !now || !isBlob(now, id);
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

  #store(stored: Stored): void {
    const names = stored.path.split("/");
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

function filesIn({ entries }: Folder, extension: string, isDeep: boolean): Stored[] {
  return [...entries].flatMap(([name, entry]) => {
    if (entry.kind === "folder") return isDeep ? filesIn(entry, extension, true) : [];
    return entry.kind === "file" && name.endsWith(extension) ? entry : [];
  });
}

function newFolder(parent?: Folder): Folder {
  return { kind: "folder", parent, entries: new Map(), counted: new Set() };
}

/** An untracked file has only its mark before its path. */
function recordsIn(output: Buffer): { fields: string[]; path: string }[] {
  return output
    .toString()
    .split("\0")
    .filter(Boolean)
    .map((record) => {
      const gap = record.startsWith("? ") ? 1 : record.indexOf("\t");
      return { fields: record.slice(0, gap).split(" "), path: record.slice(gap + 1) };
    });
}
