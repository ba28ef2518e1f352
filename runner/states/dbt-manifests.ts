/** Keeps each dbt manifest as a parse would leave it, and has dbt parse only when nothing less will do. */
import { hash } from "node:crypto";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { readCache, writeCache } from "../cache-file.ts";
import { amendManifest, fitsFiles, headOfManifest } from "../dbt/manifest.ts";
import {
  countListedPackages,
  filesOfProject,
  installedPackages,
  packageFiles,
} from "../dbt/project-files.ts";
import { fingerprintOf } from "../fingerprint.ts";
import type { DbtProject } from "../python/contract/states.ts";
import { DbtVariables, digestOf } from "./dbt-variables.ts";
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
      const { variables, ...origin } = originOf(project, visit, known);
      await visit.worker.call("parseDbt", { manifest });
      this.save({ ...origin, variables: await variables.stamp() });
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
    const head = headOfManifest(project.manifest, status.size);
    if (!head) return false;
    const parsedAt = Math.min(head.startedAt, status.mtimeMs);
    // One that the import itself made has the settings that the user wants.
    const isOfImport = parsedAt >= visit.importedAt;
    if (!isOfImport && settingsOf(project) !== "{}") return false;

    const { variables, ...origin } = originOf(project, visit, known);
    const { files, folders } = filesOfProject(project.folder, project.profiles);
    const isNewer = (path: string): boolean => changedAt(path) >= parsedAt;
    // A folder tells of a removed file that has left no trace in the manifest.
    if (folders.some(isNewer)) return false;
    const edited = files.filter(isNewer);
    const isTrusted =
      isOfImport ||
      (fitsFiles(project.manifest, project.folder, files, edited) &&
        (await variables.wereTheSame(head.version)));
    if (!isTrusted) return false;
    if (edited.length > 0 && !this.amendWith(project, edited)) return false;
    this.save({ ...origin, variables: await variables.stamp() });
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
    digest === (await digestOf(worker, names))
  );
}

function originOf(
  project: DbtProject,
  { worker }: Visit,
  known?: Provenance,
): Omit<Provenance, "fingerprint" | "variables"> & { variables: DbtVariables } {
  const { manifest, folder, profiles } = project;
  const files = hashFiles(filesOfProject(folder, profiles).files, known?.files);
  const variables = new DbtVariables(worker, manifest, Object.keys(files));
  return { manifest, folder, profiles, settings: settingsOf(project), variables, files };
}

/** `dbt deps` needs the network, so it does not come with every parse as it does in `dagster dev`. */
function lacksPackages({ folder }: DbtProject, known?: Provenance): boolean {
  const listed = countListedPackages(folder);
  if (installedPackages(folder).length < listed) return true;
  const lists = packageFiles.map((name) => join(folder, name));
  const now = hashFiles(lists);
  return listed > 0 && !!known && lists.some((file) => known.files[file]?.hash !== now[file]?.hash);
}
