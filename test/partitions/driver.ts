/** Backfills and the matrix of a scratch project, in a test's words. */
import { isActive, type BackfillId, type BackfillSpec } from "../../common/model/backfill.ts";
import { unfoldStates } from "../../common/model/partitions.ts";
import type { Selection } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { Project } from "../support/project.ts";

export type Options = Omit<BackfillSpec, "location" | "selection">;

const letters = {
  materialized: "█",
  missing: ".",
  outdated: "o",
  "check-failed": "!",
  failed: "x",
  queued: "q",
  running: "r",
};

/** A string is an asset selection, or with `job:` in front a job's name. */
function selectionOf(what: string): Selection {
  return what.startsWith("job:")
    ? { kind: "job", name: what.slice(4) }
    : { kind: "query", query: what };
}

export class Partitions {
  readonly project: Project;

  constructor(project: Project) {
    this.project = project;
  }

  async calls() {
    return (await this.project.runner()).calls;
  }

  request(what: string, options: Options) {
    const { runtime, location } = this.project;
    return { runtime, spec: { location, selection: selectionOf(what), ...options } };
  }

  async preview(what: string, options: Options = {}) {
    return valueOf(await (await this.calls()).previewBackfill(this.request(what, options)));
  }

  /** Clears the project's notes first. */
  async start(what: string, options: Options = {}) {
    this.project.remove("out.txt");
    return valueOf(await (await this.calls()).startBackfill(this.request(what, options)));
  }

  async backfill(what: string, options?: Options) {
    return this.ended(await this.start(what, options));
  }

  async resume(id: BackfillId) {
    this.project.remove("out.txt");
    valueOf(await (await this.calls()).resumeBackfill({ runtime: this.project.runtime, id }));
    return this.ended(id);
  }

  async ended(id: BackfillId) {
    const runner = await this.project.runner();
    const over = Promise.withResolvers<unknown>();
    const listener = runner.on("onBackfillChanged", (backfill) => {
      if (backfill.id === id && !isActive(backfill)) over.resolve(undefined);
    });
    if (isActive((await runner.calls.backfill(id))!))
      await Promise.race([over.promise, runner.closed]);
    listener.dispose();
    return (await runner.calls.backfill(id))!;
  }

  async sections(what: string, backfill?: BackfillId) {
    const calls = await this.calls();
    const { site, location } = this.project;
    const selection = valueOf(
      await calls.refreshPartitions({ ...site, selection: selectionOf(what) }),
    );
    return (await calls.matrix({ location, selection, backfill }))!;
  }

  /** The id of the first partitioning in a selection. */
  async setOf(what: string) {
    return (await this.sections(what))[0]!.set;
  }

  /** Each row as one letter for each partition. */
  async matrix(what: string, backfill?: BackfillId) {
    const rows = (await this.sections(what, backfill)).flatMap(({ rows }) => rows);
    return Object.fromEntries(
      rows.map(({ label, stretches }) => [
        label,
        unfoldStates(stretches)
          .map((state) => letters[state])
          .join(""),
      ]),
    );
  }

  async status(asset: string) {
    return (await (await this.calls()).assetStatuses()).find(({ key }) => key === asset);
  }
}
