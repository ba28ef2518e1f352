/** Each code location's keys. An answer is kept, on the disk too, for as long as its stamps hold. */
import { join } from "node:path";
import pLimit from "p-limit";
import * as z from "zod/mini";
import { unpackCodeKeys, type CodeKeys } from "../../common/model/code-key.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import { readCache, writeCache } from "../cache-file.ts";
import { shortHash } from "../client/project-folder.ts";
import {
  changedFiles,
  changedFolders,
  stampOf,
  type HeldFiles,
  type KeysAnswer,
  type Stamps,
} from "../client/stamps.ts";
import { tidyHeapSoon } from "../tidy-heap.ts";
import { Analyser, analyserProgram } from "./analyser.ts";

export interface Analysed {
  keys: CodeKeys;
  stamps: Stamps;
}

const Paths = z.array(z.string());

export class KeySource {
  private readonly folder: string;
  private readonly analyser = new Analyser();
  private readonly oneAtATime = pLimit(1);
  private readonly answers = new Map<string, Analysed | undefined>();
  /** Another build of the analyser may give other keys. */
  private readonly version = stampOf(analyserProgram);

  constructor(cacheFolder: string) {
    this.folder = join(cacheFolder, "code-keys");
  }

  /** The keys of the saved files, or of `held` ones in their place. Undefined if the analyser failed. */
  read(location: CodeLocation, held: HeldFiles = new Map()): Promise<Analysed | undefined> {
    return this.oneAtATime(async () => {
      const id = locationId(location);
      if (!this.answers.has(id)) this.answers.set(id, this.cached(location));
      const known = this.answers.get(id);
      tidyHeapSoon(this.forget);
      if (known && holds(known.stamps, held)) return known;

      const answer = await this.analyser.ask({ location, held });
      if (!answer) return undefined;
      writeCache(this.fileOf(location, "keys"), { ...answer, version: this.version });
      writeCache(this.fileOf(location, "files"), pathsIn(answer.stamps));
      const analysed = { keys: unpackCodeKeys(answer.keys), stamps: answer.stamps };
      this.answers.set(id, analysed);
      tidyHeapSoon(this.forget);
      return analysed;
    });
  }

  /** The files that the last analysis read. A launch asks, so the keys are not loaded for this. */
  filesRead(location: CodeLocation): string[] | undefined {
    const known = this.answers.get(locationId(location));
    return known ? pathsIn(known.stamps) : readCache(this.fileOf(location, "files"), Paths);
  }

  /** The disk has them too. */
  private readonly forget = (): void => this.answers.clear();

  private cached(location: CodeLocation): Analysed | undefined {
    const Cached = z.pipe(
      z.custom<KeysAnswer>((it) => (it as { version?: string }).version === this.version),
      z.transform(({ keys, stamps }) => ({ keys: unpackCodeKeys(keys), stamps })),
    );
    return readCache(this.fileOf(location, "keys"), Cached);
  }

  private fileOf(location: CodeLocation, what: string): string {
    return join(this.folder, `${shortHash(locationId(location))}-${what}.json`);
  }
}

function holds({ files, folders }: Stamps, held: HeldFiles): boolean {
  return changedFiles(files, held).length === 0 && changedFolders(folders).length === 0;
}

function pathsIn({ files }: Stamps): string[] {
  return files.map(([path]) => path);
}
