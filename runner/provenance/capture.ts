/**
 * A location's source files as they were when a launch began. The launch pays only for their stamps.
 * Their bytes are held afterwards, so that an edit right after the run cannot spoil its record.
 */
import { readFileSync } from "node:fs";
import type { FileSystem } from "../../common/project/file-system.ts";
import { walkFiles } from "../../common/project/walk.ts";
import { projectFiles } from "../client/folders.ts";
import {
  changedFiles,
  changeTimeIn,
  sizeIn,
  stampOf,
  type HeldFile,
  type HeldFiles,
  type Stamps,
} from "../client/stamps.ts";

// The analyser reads any others from the disk, and they count only if they are still as they were.
const maxHeldBytes = { file: 2 * 2 ** 20, all: 16 * 2 ** 20 };
const maxGuessed = { folders: 200, files: 2_000 };

export class Capture {
  readonly at = Date.now();
  private readonly stamps: Map<string, string>;
  private files?: HeldFiles;

  constructor(paths: string[]) {
    this.stamps = new Map(paths.map((path) => [path, stampOf(path)]));
  }

  /** `earlier` saves reading what has not changed, as between the runs of a backfill. */
  hold(earlier?: HeldFiles): HeldFiles {
    if (this.files) return this.files;
    const files = new Map<string, HeldFile>();
    let room = maxHeldBytes.all;
    for (const [path, stamp] of this.stamps) {
      const size = sizeIn(stamp);
      if (size === 0 || size > Math.min(room, maxHeldBytes.file)) continue;
      const known = earlier?.get(path);
      const file = known?.stamp === stamp ? known : readIfUnchanged(path, stamp);
      if (file) files.set(path, file);
      room -= size;
    }
    return (this.files = files);
  }

  changed(): string[] {
    return changedFiles([...this.stamps]);
  }

  /** Those files that an analysis did not read as they were at the launch. */
  misread({ files }: Stamps): string[] {
    const isMisread = (path: string, stamp: string): boolean =>
      this.stamps.has(path)
        ? this.stamps.get(path) !== stamp
        : changeTimeIn(stampOf(path)) > this.at;
    return files.filter(([path, stamp]) => isMisread(path, stamp)).map(([path]) => path);
  }

  /** What has become of these files, and of `others`, after a time no earlier than the launch. */
  since(time: number, others: string[]): { edited: string[]; lost: string[] } {
    const changed = [...this.changed(), ...others.filter((path) => !this.stamps.has(path))];
    const isFromLaunch = (path: string): boolean => time === this.at && this.stamps.has(path);
    return {
      edited: changed.filter((path) => isFromLaunch(path) || changeTimeIn(stampOf(path)) > time),
      lost: changed.filter((path) => this.stamps.get(path) && !stampOf(path)),
    };
  }

  /** One that has gone. */
  lost(): string | undefined {
    return this.since(this.at, []).lost[0];
  }
}

/** For a location that was never analysed. */
export function likelySources(root: string): string[] {
  let folders = 0;
  const bounded: FileSystem = {
    ...projectFiles,
    list: (folder) => (folders++ < maxGuessed.folders ? projectFiles.list(folder) : undefined),
  };
  try {
    const sources = walkFiles(bounded, root).filter((file) => /\.(py|sql|ya?ml)$/.test(file));
    return sources.slice(0, maxGuessed.files);
  } catch {
    return [];
  }
}

function readIfUnchanged(path: string, stamp: string): HeldFile | undefined {
  try {
    const bytes = readFileSync(path);
    return stampOf(path) === stamp ? { stamp, bytes } : undefined;
  } catch {
    return undefined;
  }
}
