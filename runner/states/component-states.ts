/**
 * Refreshes a component's state by itself if that comes from the project's files, and otherwise on
 * request. Which it is shows only in a refresh, so one that nobody asked for is made offline.
 */
import { isAbsolute, relative } from "node:path";
import * as z from "zod/mini";
import type { ComponentState } from "../../common/model/component-state.ts";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import { readCache, writeCache } from "../cache-file.ts";
import { filesOfProject } from "../dbt/project-files.ts";
import type { StoredComponent } from "../python/contract/states.ts";
import { changedAt, changedFiles, FileHashes, hashFiles } from "./file-hashes.ts";
import type { Visit } from "./visit.ts";

/** What the last refresh of each state showed. `files` is empty unless the state follows them. */
const Findings = z.record(z.string(), z.object({ worksOffline: z.boolean(), files: FileHashes }));
type Finding = z.infer<typeof Findings>[string];

export class ComponentStates {
  private readonly file: string;
  private readonly root: string;

  constructor(file: string, root: string) {
    this.file = file;
    this.root = root;
  }

  async bringUpToDate(component: StoredComponent, visit: Visit): Promise<ComponentState> {
    const { key, refreshedAt } = component;
    const known = readCache(this.file, Findings)?.[key];
    const isRequested = visit.isRequested(key);
    if ((isRequested || isDue(component, known)) && visit.isFirstRefreshOf(key)) {
      visit.announce(`refreshing ${key}`);
      await this.refresh(component, visit, isRequested).finally(() => visit.spoilImport());
    }
    return { key, refreshedAt, followsFiles: Object.keys(known?.files ?? {}).length > 0 };
  }

  private async refresh(
    { key, dbtFolder, declaredIn }: StoredComponent,
    { worker }: Visit,
    isRequested: boolean,
  ): Promise<void> {
    const began = Date.now();
    const offline = !isRequested && dbtFolder === undefined;
    const { read, reachedOut, error } = await worker.call("refreshComponent", { key, offline });
    const inputs = dbtFolder
      ? filesOfProject(dbtFolder).files
      : read.filter((path) => !reachedOut && this.holds(path));
    if (error && (isRequested || inputs.length > 0)) {
      throw new ProblemError({ kind: "load-failed", error });
    }
    const files = hashFiles(inputs.length > 0 ? [...inputs, ...declaredIn] : []);
    // Nobody can tell which text of such a file the refresh found.
    for (const path of Object.keys(files).filter((each) => changedAt(each) > began)) {
      files[path] = { stamp: "", hash: "" };
    }
    const finding: Finding = { worksOffline: !error && !reachedOut, files };
    writeCache(this.file, { ...readCache(this.file, Findings), [key]: finding });
  }

  private holds(path: string): boolean {
    const way = relative(this.root, path);
    return !way.startsWith("..") && !isAbsolute(way);
  }
}

function isDue({ refreshedAt, dbtFolder }: StoredComponent, known?: Finding): boolean {
  if (!known) return refreshedAt === undefined || dbtFolder !== undefined;
  if (refreshedAt === undefined) return known.worksOffline || dbtFolder !== undefined;
  const paths = [
    ...Object.keys(known.files),
    ...(dbtFolder ? filesOfProject(dbtFolder).files : []),
  ];
  return changedFiles(known.files, hashFiles(paths, known.files)).length > 0;
}
