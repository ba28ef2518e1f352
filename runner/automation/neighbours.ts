/**
 * What is known of the workspace's other code locations. A condition may be about a parent or child in
 * one of them, whose partitions and checks only that location knows.
 */
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { InstanceId } from "../../common/model/instance.ts";
import type { Outline, PendingWork } from "../../common/protocol/automation.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import { connectToRunner, greetRunner } from "../client/connect.ts";
import { projectsOwnPython } from "../client/own-python.ts";
import { homeOf, projectFolder } from "../client/project-folder.ts";
import { fingerprintOf } from "../fingerprint.ts";
import { outcomeOf } from "../outcomes.ts";
import type { Project } from "../project/project.ts";
import type { Surroundings } from "./evaluate.ts";

interface Known {
  outline?: Outline;
  fingerprint: string;
  /** The location is most likely being edited, so its last outline holds. */
  failure?: { notice: string; retryAt: number };
}

const retryMs = 60_000;

export class Neighbours {
  private readonly project: Project;
  private readonly known = new Map<string, Known>();

  constructor(project: Project) {
    this.project = project;
  }

  /** As under Dagster's daemon, a location that has never loaded is left out. */
  async around({ runtime, location }: Site, instance: InstanceId): Promise<Surroundings> {
    // Its parsers are not worth loading in a runner that evaluates no conditions.
    const others = (await import("./workspace.ts")).othersBeside(location);
    const known = await Promise.all(
      others.map((other) => {
        const python = projectsOwnPython(other) ?? runtime.python;
        return this.current(
          { runtime: { ...runtime, python }, location: other },
          location,
          instance,
        );
      }),
    );
    const roots = new Set(others.map(({ root }) => root).filter((root) => root !== location.root));
    const pending = await Promise.all([...roots].map((root) => this.pendingIn(root, instance)));
    return {
      neighbours: known.flatMap(({ outline }) => outline?.assets ?? []),
      pending: pending.flat(),
      notices: known.flatMap(({ failure }) => failure?.notice ?? []),
    };
  }

  outline(site: Site): Promise<Outline> {
    return this.project.withDefinitions(site, (definitions) => definitions.call("outline", {}));
  }

  private async current(site: Site, asker: CodeLocation, instance: InstanceId): Promise<Known> {
    const id = locationId(site.location);
    const known = this.known.get(id);
    const isUnedited = known?.fingerprint === fingerprintOf(known?.outline?.files ?? []);
    if (isUnedited && Date.now() < (known.failure?.retryAt ?? Infinity)) return known;

    const asked = await outcomeOf(() =>
      site.location.root === asker.root ? this.outline(site) : this.fromItsRunner(site, instance),
    );
    const outline = asked.ok ? asked.value : known?.outline;
    const failure = asked.ok
      ? undefined
      : {
          notice: `${site.location.name}: ${describeProblem(asked.problem)}`,
          retryAt: Date.now() + retryMs,
        };
    const latest = { outline, fingerprint: fingerprintOf(outline?.files ?? []), failure };
    this.known.set(id, latest);
    return latest;
  }

  private async fromItsRunner(site: Site, instance: InstanceId): Promise<Outline> {
    const place = { root: site.location.root, dist: import.meta.dirname, home: this.home };
    const runner = Object.assign(valueOf(await connectToRunner(place)), { instance });
    return valueOf(await runner.calls.outline(site).finally(() => runner.dispose()));
  }

  /** A project with no runner has no work under way. */
  private async pendingIn(root: string, instance: InstanceId): Promise<PendingWork[]> {
    const greeted = await greetRunner(projectFolder(root, this.home));
    if (!greeted?.ok) return [];
    const runner = Object.assign(greeted.value, { instance });
    const asked = await outcomeOf(() => runner.calls.pendingWork().finally(() => runner.dispose()));
    return asked.ok ? asked.value : [];
  }

  private get home(): string {
    return homeOf(this.project.dataFolder);
  }
}
