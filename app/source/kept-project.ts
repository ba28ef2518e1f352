/** A folder's analysis and runners, kept for a client that asks again and again, and tells of no edits. */
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { Workspace } from "../../language-server/analysis/workspace.ts";
import { pythonParser, tools } from "../../language-server/open.ts";
import { openSession, workIn, type Session, type SessionPlace } from "../connection/session.ts";
import { Snapshots } from "../graph/snapshots.ts";
import { hasStoredHistory } from "../locations/history.ts";
import { WatchedDisk } from "./watched-disk.ts";

export type { Workspace };

export interface KeptPlace extends Omit<SessionPlace, "root"> {
  folder: string;
  /** By default, they are discovered as in the editor. */
  locations?: CodeLocation[];
}

export class KeptProject {
  readonly place: KeptPlace;
  readonly #snapshots = new Snapshots();
  /** The ids of the locations whose latest snapshot is in `#snapshots`. */
  readonly #fetched = new Map<string, Promise<void>>();
  readonly #sessions = new Map<string, Promise<Session>>();
  #kept: { workspace: Workspace; disk: WatchedDisk } | undefined;

  constructor(place: KeptPlace) {
    this.place = place;
  }

  /** As the files are now. It starts no runner. */
  async source(): Promise<Workspace> {
    const parse = await pythonParser();
    if (this.#kept && this.#catchUp(this.#kept.workspace, this.#kept.disk))
      return this.#kept.workspace;
    const { folder, locations, env } = this.place;
    const disk = new WatchedDisk(folder);
    const options = { folders: [folder], locations, completeGraph: this.#snapshots.completeGraph };
    const workspace = new Workspace(disk.files, parse, { variables: env, tools }, options);
    this.#kept = { workspace, disk };
    return workspace;
  }

  /** With graphs that the last load has completed. None of the user's code runs. */
  async completed(): Promise<Workspace> {
    const workspace = await this.source();
    // Without a snapshot, what source cannot tell is shown as unknown.
    await Promise.allSettled(workspace.locations.map(({ location }) => this.#fetch(location)));
    return workspace;
  }

  /** The connection stays open, and so the runner and its Python stay warm. */
  async withSession<Result>(
    root: string,
    work: (session: Session) => Promise<Result>,
  ): Promise<Result> {
    const opening = this.#sessions.get(root) ?? this.#open(root);
    this.#sessions.set(root, opening);
    return workIn(await opening, async (session) => {
      await session.followEnvironment(this.place.env);
      return work(session);
    });
  }

  /** Undefined for a project that has never run, which is given no runner and no data folder. */
  async readHistory<Result>(
    root: string,
    read: (session: Session) => Promise<Result>,
  ): Promise<Result | undefined> {
    return hasStoredHistory(root) ? this.withSession(root, read) : undefined;
  }

  /** The news of a load may come later than the next question. */
  forgetSnapshot(location: CodeLocation): void {
    this.#fetched.delete(locationId(location));
  }

  /** False if the workspace would now differ from a new one. */
  #catchUp(workspace: Workspace, disk: WatchedDisk): boolean {
    const changes = disk.changes();
    if (changes.length === 0) return true;
    const wasBroken = workspace.texts.brokenFiles().length > 0;
    workspace.changedOnDisk(changes);
    // For one who is typing, the last good syntax stands in for a broken file. Here it must not.
    const isBroken = wasBroken || workspace.texts.brokenFiles().length > 0;
    return !isBroken && workspace.locations.length > 0;
  }

  async #fetch(location: CodeLocation): Promise<void> {
    const id = locationId(location);
    await this.readHistory(location.root, ({ calls }) => {
      const fetching =
        this.#fetched.get(id) ??
        calls.snapshot(location).then((snapshot) => {
          this.#snapshots.update({ location, ...snapshot });
          for (const analysis of this.#kept?.workspace.locations ?? [])
            if (locationId(analysis.location) === id) analysis.redraw();
        });
      this.#fetched.set(id, fetching);
      return fetching;
    });
  }

  async #open(root: string): Promise<Session> {
    const forget = (): void => {
      this.#sessions.delete(root);
      this.#fetched.clear();
    };
    const { dist, env, home } = this.place;
    const opened = await openSession({ root, dist, env, home });
    if (!opened.ok) forget();
    const session = valueOf(opened);
    session.onClosed(forget);
    session.on("onSnapshot", ({ location }) => this.forgetSnapshot(location));
    session.on("onLoaded", ({ location }) => this.forgetSnapshot(location));
    return session;
  }
}
