/** Keeps each dbt manifest as a parse would leave it, and has dbt parse only when nothing less will do. */
import { hash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { readCache, writeCache } from "../cache-file.ts";
import { variablesIn } from "../dbt/jinja.ts";
import { amendManifest, startOfParse } from "../dbt/manifest.ts";
import {
  countListedPackages,
  filesOfProject,
  installedPackages,
  packageFiles,
} from "../dbt/project-files.ts";
import { fingerprintOf } from "../fingerprint.ts";
import type { DbtProject } from "../python/contract/states.ts";
import { changedAt, changedFiles, FileHashes, hashFiles, statusOf } from "./file-hashes.ts";
import type { Visit } from "./visit.ts";

/** What a manifest was made from. */
const Provenance = z.object({
  manifest: z.string(),
  folder: z.string(),
  profiles: z.string(),
  /** Another one means that another tool has written the manifest since. */
  fingerprint: z.string(),
  settings: z.string(),
  variables: z.object({ names: z.array(z.string()), digest: z.string() }),
  files: FileHashes,
});
type Provenance = z.infer<typeof Provenance>;

const dbtsOwnVariables = ["DBT_PROFILE", "DBT_TARGET"];

export class DbtManifests {
  private readonly folder: string;
  private readonly onWritten: () => void;

  constructor(folder: string, onWritten: () => void) {
    this.folder = folder;
    this.onWritten = onWritten;
  }

  /** Needs no Python, so it can come before the import, which is then needed only once. */
  followPlainEdits(): void {
    for (const name of statusOf(this.folder) ? readdirSync(this.folder) : []) {
      const known = readCache(join(this.folder, name), Provenance);
      if (known && isStillOurs(known)) this.amend(known);
    }
  }

  async bringUpToDate(project: DbtProject, visit: Visit): Promise<void> {
    const known = readCache(this.fileFor(project), Provenance);
    const isCurrent =
      !visit.isRequested(project.manifest) &&
      (known && isStillOurs(known)
        ? (await hasSameSetting(known, project, visit)) && this.amend(known)
        : await this.adopt(project, visit, known));
    if (isCurrent || !visit.isFirstRefreshOf(`${project.manifest} ${settingsOf(project)}`)) return;

    const { manifest } = project;
    visit.announce(`parsing the dbt project in ${basename(project.folder)}`);
    try {
      if (lacksPackages(project, known))
        await visit.worker.call("installDbtPackages", { manifest });
      // Read first, so that an edit during the parse shows next time.
      const provenance = await provenanceOf(project, visit, known);
      await visit.worker.call("parseDbt", { manifest });
      this.save(provenance);
    } finally {
      visit.spoilImport();
    }
  }

  /** Whether the manifest now follows its files. */
  private amend(known: Provenance): boolean {
    const files = hashFiles(filesOfProject(known.folder, known.profiles).files, known.files);
    const edited = changedFiles(known.files, files);
    if (edited.length > 0 && !this.amendWith(known, edited)) return false;
    if (!isDeepStrictEqual(files, known.files)) this.save({ ...known, files });
    return true;
  }

  private amendWith({ manifest, folder }: DbtProject | Provenance, edited: string[]): boolean {
    const isAmended = amendManifest(manifest, folder, edited);
    if (isAmended) this.onWritten();
    return isAmended;
  }

  /** Takes over what another tool has parsed, such as `dg` or a dbt that was run by hand. */
  private async adopt(project: DbtProject, visit: Visit, known?: Provenance): Promise<boolean> {
    const status = statusOf(project.manifest);
    if (!status?.isFile()) return false;
    const claimed = startOfParse(project.manifest, status.size);
    if (!claimed) return false;
    const parsedAt = Math.min(claimed, status.mtimeMs);
    // A manifest does not say which target it is for. One that the import itself made is as the user wants it.
    if (settingsOf(project) !== "{}" && parsedAt < visit.importedAt) return false;

    const provenance = await provenanceOf(project, visit, known);
    const { files, folders } = filesOfProject(project.folder, project.profiles);
    const isNewer = (path: string): boolean => changedAt(path) >= parsedAt;
    // Only its folder tells of a file that has been removed.
    if (folders.some(isNewer)) return false;
    const edited = files.filter(isNewer);
    if (edited.length > 0 && !this.amendWith(project, edited)) return false;
    this.save(provenance);
    return true;
  }

  private save(provenance: Omit<Provenance, "fingerprint">): void {
    const fingerprint = fingerprintOf([provenance.manifest]);
    writeCache(this.fileFor(provenance), { ...provenance, fingerprint });
  }

  private fileFor({ manifest }: { manifest: string }): string {
    return join(this.folder, `${hash("sha256", manifest)}.json`);
  }
}

function isStillOurs({ manifest, fingerprint }: Provenance): boolean {
  return fingerprint !== "" && fingerprint === fingerprintOf([manifest]);
}

function settingsOf({ profile, target, command }: DbtProject): string {
  return JSON.stringify({ profile, target, command });
}

/** An import that failed may not have come to the lines that choose these. */
async function hasSameSetting(
  known: Provenance,
  project: DbtProject,
  { worker, hasFailed }: Visit,
): Promise<boolean> {
  if (hasFailed && !project.hasSettings) return true;
  const { names, digest } = known.variables;
  return (
    known.settings === settingsOf(project) &&
    known.profiles === project.profiles &&
    digest === (await worker.call("digestOfVariables", { names }))
  );
}

async function provenanceOf(
  project: DbtProject,
  { worker }: Visit,
  known?: Provenance,
): Promise<Omit<Provenance, "fingerprint">> {
  const { manifest, folder, profiles } = project;
  const files = hashFiles(filesOfProject(folder, profiles).files, known?.files);
  const read = Object.keys(files)
    .filter((file) => !file.endsWith(".csv"))
    .flatMap((file) => variablesIn(file, textOf(file)));
  const names = [...new Set([...dbtsOwnVariables, ...read])];
  const variables = { names, digest: await worker.call("digestOfVariables", { names }) };
  return { manifest, folder, profiles, settings: settingsOf(project), variables, files };
}

function textOf(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** `dbt deps` needs the network, so it does not come with every parse as it does in `dagster dev`. */
function lacksPackages({ folder }: DbtProject, known?: Provenance): boolean {
  const listed = countListedPackages(folder);
  if (installedPackages(folder).length < listed) return true;
  const lists = packageFiles.map((name) => join(folder, name));
  const now = hashFiles(lists);
  return listed > 0 && !!known && lists.some((file) => known.files[file]?.hash !== now[file]?.hash);
}
