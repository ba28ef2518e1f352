/** The analysis of one code location, with a stamp of all that it has read. */
import { packCodeKeys } from "../../common/model/code-key.ts";
import type { Parse } from "../../language-server/analysis/syntax/parser.ts";
import { Workspace } from "../../language-server/analysis/workspace.ts";
import { tools } from "../../language-server/open.ts";
import type { KeysAnswer, KeysQuestion } from "../../runner/client/stamps.ts";
import { WatchedDisk } from "../source/watched-disk.ts";

export class WatchedLocation {
  private readonly parse: Parse;
  private disk?: WatchedDisk;
  private workspace?: Workspace;

  constructor(parse: Parse) {
    this.parse = parse;
  }

  answer({ location, held }: KeysQuestion): KeysAnswer {
    const disk = (this.disk ??= new WatchedDisk(location.root));
    disk.held = held;
    const changes = disk.changes();
    if (changes.length > 0) this.workspace?.changedOnDisk(changes);
    const shell = { variables: process.env, tools };
    const options = { folders: [location.root], locations: [location] };
    this.workspace ??= new Workspace(disk.files, this.parse, shell, options);
    const [analysis] = this.workspace.locations;
    if (!analysis) throw new Error(`${location.name} was not analysed.`);
    const keys = packCodeKeys(analysis.codeKeys());
    return { keys, stamps: disk.stamps() };
  }
}
