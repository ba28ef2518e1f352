/** The impact of the branches that an editor has open, unsaved text included. */
import type { FSWatcher } from "node:fs";
import type { Impact } from "../../common/model/impact.ts";
import { isInside } from "../../common/project/paths.ts";
import type { ImpactQuestion } from "../../common/protocol/language-server.ts";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Workspace } from "../../language-server/analysis/workspace.ts";
import { unreadSubmodules, workspaceAt } from "./base.ts";
import { compareSides } from "./compare.ts";
import { CommitFiles } from "./git/commit-files.ts";
import { mergeBase, repositoryOf } from "./git/merge-base.ts";
import { watchRevisions } from "./git/watch.ts";
import { Side } from "./side.ts";

// A rebase or a burst of typing is worth one comparison.
const pauseMs = 300;

export class OpenBranches {
  readonly #workspace: Workspace;
  readonly #onOutdated: () => void;
  /** By repository. */
  readonly #bases = new Map<string, { id: string; commit: CommitFiles; side: Side }>();
  readonly #watchers = new Map<string, Promise<FSWatcher[]>>();
  #wasAsked = false;
  #timer: NodeJS.Timeout | undefined;

  /** `onOutdated` is called once for the answers given so far, when they may no longer hold. */
  constructor(workspace: Workspace, onOutdated: () => void) {
    this.#workspace = workspace;
    this.#onOutdated = onOutdated;
  }

  readonly changed = (): void => {
    if (!this.#wasAsked) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#wasAsked = false;
      this.#onOutdated();
    }, pauseMs).unref();
  };

  async impact({ root, revision }: ImpactQuestion): Promise<Outcome<Impact>> {
    this.#wasAsked = true;
    try {
      const top = await repositoryOf(root);
      if (!this.#watchers.has(top)) this.#watchers.set(top, watchRevisions(top, this.changed));
      await this.#watchers.get(top);
      const base = await mergeBase(top, revision);
      const head = this.#workspace;
      const { commit, side } = this.#baseAt(top, base.commit);
      const now = sideWithin(top, head, true);
      return { ok: true, value: compareSides(base, side, now, unreadSubmodules(commit)) };
    } catch (error) {
      if (error instanceof ProblemError) return { ok: false, problem: error.problem };
      throw error;
    }
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    for (const watcher of (await Promise.all(this.#watchers.values())).flat()) watcher.close();
  }

  #baseAt(top: string, hash: string): { commit: CommitFiles; side: Side } {
    const folders = this.#workspace.folders.flatMap((folder) =>
      isInside(top, folder) ? folder : isInside(folder, top) ? top : [],
    );
    const id = JSON.stringify([hash, folders]);
    const kept = this.#bases.get(top);
    if (kept?.id === id && kept.commit.isCurrent()) return kept;
    const commit = new CommitFiles(top, hash);
    const side = sideWithin(top, workspaceAt(commit.files, this.#workspace, { folders }));
    this.#bases.set(top, { id, commit, side });
    return { commit, side };
  }
}

function sideWithin(top: string, workspace: Workspace, hasSnapshots = false): Side {
  return new Side(
    top,
    workspace,
    workspace.locations.filter(({ location }) => isInside(top, location.root)),
    workspace.problems.filter(({ file }) => isInside(top, file)),
    hasSnapshots,
  );
}
