/** The analysis of one code location, with a stamp of all that it has read. */
import { packCodeKeys } from "../../common/model/code-key.ts";
import type { FileSystem } from "../../common/project/file-system.ts";
import { ancestors, childPath } from "../../common/project/paths.ts";
import type { Parse } from "../../language-server/analysis/syntax/parser.ts";
import { Workspace } from "../../language-server/analysis/workspace.ts";
import { bytesOf, disk, filesOver } from "../../language-server/disk.ts";
import { tools } from "../../language-server/open.ts";
import {
  changedFiles,
  changedFolders,
  namesIn,
  stampOf,
  type HeldFiles,
  type KeysAnswer,
  type KeysQuestion,
  type Stamps,
} from "../../runner/client/stamps.ts";

export class WatchedLocation {
  private readonly parse: Parse;
  private readonly files = new Map<string, Stamps["files"][number]>();
  private readonly folders = new Map<string, Stamps["folders"][number]>();
  private held: HeldFiles = new Map();
  private workspace?: Workspace;

  constructor(parse: Parse) {
    this.parse = parse;
  }

  answer({ location, held }: KeysQuestion): KeysAnswer {
    this.held = held;
    this.catchUp();
    const shell = { variables: process.env, tools };
    const options = { folders: [location.root], locations: [location] };
    this.workspace ??= new Workspace(this.stampingDisk(location.root), this.parse, shell, options);
    const [analysis] = this.workspace.locations;
    if (!analysis) throw new Error(`${location.name} was not analysed.`);
    const keys = packCodeKeys(analysis.codeKeys());
    return { keys, stamps: this.stamps() };
  }

  private stamps(): Stamps {
    return { files: [...this.files.values()], folders: [...this.folders.values()] };
  }

  private catchUp(): void {
    const stamps = this.stamps();
    const [files, folders] = [
      changedFiles(stamps.files, this.held),
      changedFolders(stamps.folders),
    ];
    for (const file of files) this.stampFile(file);
    for (const folder of folders) this.stampFolder(folder);
    // The workspace finds what came or went, once it is told of any entry of the folder.
    const paths = [...files, ...folders.map((folder) => childPath(folder, "entry"))];
    if (paths.length > 0) this.workspace?.changedOnDisk(paths);
  }

  private stampFile(path: string): void {
    this.files.set(path, [path, this.held.get(path)?.stamp ?? stampOf(path)]);
  }

  private stampFolder(path: string): void {
    this.folders.set(path, [path, stampOf(path), namesIn(path)]);
  }

  /** The first stamp stands, since what was made of the first reading may too. */
  private stampingDisk(root: string): FileSystem {
    const { files, folders } = this;
    // With a new listing, the workspace would read each stranger's folder that has come since.
    const passedOver = new Map([...farAbove(root)].map((folder) => [folder, disk.list(folder)]));
    const heldOrSaved = filesOver((path) => {
      const held = this.held.get(path);
      if (!files.has(path)) this.stampFile(path);
      return held ? Buffer.from(held.bytes) : bytesOf(path);
    });
    return {
      ...disk,
      ...heldOrSaved,
      list: (path) => {
        if (passedOver.has(path)) return passedOver.get(path);
        if (!folders.has(path)) this.stampFolder(path);
        return disk.list(path);
      },
    };
  }
}

/** These are listed only in the search for a repository, and one such as /tmp changes all the time. */
function farAbove(root: string): Set<string> {
  const above = ancestors(root);
  const top = above.findIndex((folder) => stampOf(childPath(folder, ".git")) !== "");
  return new Set(above.slice(Math.max(top, 1) + 1));
}
