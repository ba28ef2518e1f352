/**
 * Tells which Dagster instance an environment leads to, with no Python running. Only Python reads
 * `.env` as Dagster does, so what it found for each environment is remembered.
 */
import { hash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { keepRecent } from "../../common/collections.ts";
import { branded } from "../../common/model/brand.ts";
import type { InstanceId } from "../../common/model/instance.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { readCache, writeCache } from "../cache-file.ts";
import type { Folders } from "../client/folders.ts";
import { hasHistory, lastUsedInstance } from "../store/histories.ts";

const Remembered = z.array(z.tuple([z.string(), branded<InstanceId>()]));

// Each edit of a `.env` file that names an instance adds one.
const maxRemembered = 100;

type Variables = Runtime["env"];

export class InstanceFinder {
  private readonly dataFolder: string;
  private readonly folders: Folders;
  private readonly file: string;
  private readonly remembered: Map<string, InstanceId>;

  constructor(dataFolder: string, folders: Folders) {
    this.dataFolder = dataFolder;
    this.folders = folders;
    this.file = join(folders.cache, "instances.json");
    this.remembered = new Map(readCache(this.file, Remembered));
  }

  find(env: Variables): { instance: InstanceId; isGuess: boolean } {
    const dotenv = this.dotenvNamingInstance();
    const known = this.remembered.get(this.keyOf(env, dotenv));
    const instance = known ?? this.namedByShell(env);
    const isCertain =
      known !== undefined ||
      (dotenv === "" && (Boolean(env.DAGSTER_HOME) || hasHistory(this.dataFolder, instance)));
    return isCertain
      ? { instance, isGuess: false }
      : { instance: lastUsedInstance(this.dataFolder) ?? instance, isGuess: true };
  }

  remember(env: Variables, instance: InstanceId): void {
    const key = this.keyOf(env, this.dotenvNamingInstance());
    if (this.remembered.get(key) === instance) return;
    keepRecent(this.remembered, [key, instance], maxRemembered);
    writeCache(this.file, [...this.remembered]);
  }

  private namedByShell({ DAGSTER_HOME, HOME = homedir() }: Variables): InstanceId {
    const named = DAGSTER_HOME ? DAGSTER_HOME.replace(/^~(?=[\\/]|$)/, () => HOME) : undefined;
    const folder = named ?? this.folders.defaultInstance;
    return (existsSync(folder) ? realpathSync.native(folder) : folder) as InstanceId;
  }

  /** The text of the `.env` files, or none if they have no bearing on the instance. */
  private dotenvNamingInstance(): string {
    const files = this.folders.settings.map((folder) => join(folder, ".env"));
    const text = files
      .filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile())
      .map((file) => readFileSync(file, "utf8"))
      .join("\n");
    return text.includes("DAGSTER_HOME") ? text : "";
  }

  /** A hash, since the file and the variables that it refers to may hold secrets. */
  private keyOf(env: Variables, dotenv: string): string {
    const referred = [...dotenv.matchAll(/\$\{(\w+)/g)].map(([, name = ""]) => env[name]);
    return hash("sha256", JSON.stringify([this.folders.root, env.DAGSTER_HOME, dotenv, referred]));
  }
}
