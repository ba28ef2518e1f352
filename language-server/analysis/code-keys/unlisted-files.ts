/** Hidden and git-ignored files. They are found only where a path leads to them, and may hold secrets. */
import ignore from "ignore";
import type { FileSystem } from "../../../common/project/file-system.ts";
import {
  ancestors,
  childPath,
  parentPath,
  partsBelow,
  resolvePath,
} from "../../../common/project/paths.ts";
import { walkFiles } from "../../../common/project/walk.ts";
import { anyText } from "./templates.ts";

export const hiddenPart = /(?<=^|\/)\.[^./]/;
const wild = /[\uE000*?[]/;
const data =
  /\.(([ct]sv|jsonl|ndjson)(\.gz)?|parquet|xlsx?|arrow|feather|avro|orc|geojson|np[yz]|sql)$/i;
const settingsOrCode = /\.(ya?ml|toml|json|ini|cfg|xml|txt|md|j2|jinja2?|tmpl|tpl|html|py|sh)$/i;
const secretName = /secret|credential|passw|token|(?<![a-z])(env|creds?|keys?|auth)(?![a-z])/i;
const secretText =
  /(passw(or)?d|pwd|secret|token|(api|access|private|secret)[-_]?key|credentials?|authorization)["']?\s*[:=]|:\/\/[^\s/]*:[^\s/]*@/i;
// Each folder that is listed is watched from then on.
const maxFolders = 200;

export class UnlistedFiles {
  readonly #disk: FileSystem;
  readonly #root: string;

  constructor(disk: FileSystem, root: string) {
    this.#disk = disk;
    this.#root = root;
  }

  /** All that a path from the root may mean, and some more. It is hidden only where the path is. Nothing if the search is too long. */
  near(path: string): string[] | undefined {
    const parts = path.split("/");
    const firstWild = parts.findIndex((part) => wild.test(part));
    const known = firstWild < 0 ? parts.slice(0, -1) : parts.slice(0, firstWild);
    const folder = this.#folderAt(known);
    if (folder === undefined) return [];
    if (firstWild < 0)
      return this.#disk.list(folder)?.get(parts.at(-1) ?? "") === "file" ? [path] : [];
    const isNamed = known.some((part) => part !== "..");
    if (!isNamed && known.length > 0) return [];
    // A search of the whole root would go through every cache and build.
    const isDeep = isNamed && (path.includes("**") || path.includes(anyText));
    const depth = isDeep ? Infinity : parts.length - known.length;
    let folders = 0;
    const withoutIgnoring: FileSystem = {
      read: () => undefined,
      list: (inner) =>
        partsBelow(folder, inner).length < depth && ++folders <= maxFolders
          ? this.#disk.list(inner)
          : undefined,
      isLoop: (inner) => this.#disk.isLoop?.(inner) ?? false,
    };
    const files = walkFiles(withoutIgnoring, folder);
    return folders > maxFolders
      ? undefined
      : files.map((file) => [...known, ...partsBelow(folder, file)].join("/"));
  }

  /** Input data is often kept out of git. Other ignored files may hold secrets. */
  isData(file: string): boolean {
    return data.test(file);
  }

  /** A hidden file that is meant for git, and shows no sign of a secret. */
  isSource(file: string): boolean {
    if (!hiddenPart.test(file)) return false;
    const path = resolvePath(this.#root, file);
    if (data.test(file)) return !this.#isIgnored(path);
    return (
      settingsOrCode.test(file) &&
      !secretName.test(file) &&
      !this.#isIgnored(path) &&
      !secretText.test(this.#disk.read(path) ?? "")
    );
  }

  /** Each step is checked, so that no folder is watched for a text that only looks like a path. */
  #folderAt(parts: string[]): string | undefined {
    let folder = this.#root;
    for (const part of parts) {
      if (part !== ".." && this.#disk.list(folder)?.get(part) !== "folder") return undefined;
      folder = resolvePath(folder, part);
    }
    return folder;
  }

  /** By any `.gitignore` of its repository, which may begin above the root. */
  #isIgnored(path: string): boolean {
    const above = ancestors(parentPath(path));
    const repository = above.findIndex((folder) => this.#disk.list(folder)?.has(".git"));
    const top = repository < 0 ? Math.max(above.indexOf(this.#root), 0) : repository;
    return above.slice(0, top + 1).some((folder) => {
      const hasRules = this.#disk.list(folder)?.has(".gitignore");
      const rules = hasRules && this.#disk.read(childPath(folder, ".gitignore"));
      return !!rules && ignore().add(rules).ignores(partsBelow(folder, path).join("/"));
    });
  }
}
