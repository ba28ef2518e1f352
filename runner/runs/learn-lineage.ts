import { withLineage } from "../project/inferred-lineage.ts";
import type { Project } from "../project/project.ts";
import type { Launcher } from "./launcher.ts";

/** Adds the lineage that each run of a pipeline reports to its code location's snapshot. */
export function learnLineage(project: Project, launcher: Launcher): void {
  launcher.observe(({ journal, over }) => {
    const learn = (): void => {
      const { summary, spec } = journal.details;
      const history = project.histories.holding(summary.id);
      const known = history?.snapshots.graph(spec.location);
      if (!history || !known?.jobs.some((job) => job.kind === "ops" && job.pipeline)) return;

      const { location } = spec;
      const graph = withLineage(known, history.runs.stateEvents(summary.id));
      if (!history.snapshots.save(location, graph, history.snapshots.libraries(location))) return;
      project.emit("onSnapshot", { location, graph });
      project.emit("onAssetsChanged", undefined);
    };
    over.then(learn).catch(console.error);
  });
}
