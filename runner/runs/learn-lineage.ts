import { withLineage } from "../project/inferred-lineage.ts";
import type { Launcher } from "./launcher.ts";

/** Adds the lineage that each run of a pipeline reports to its code location's snapshot. */
export function learnLineage(launcher: Launcher): void {
  launcher.observe(({ journal, over }, _, { history, emit, describing }) => {
    const learn = (): void => {
      const { summary, spec } = journal.details;
      const known = history.snapshots.find(spec.location);
      if (!known?.graph.jobs.some((job) => job.kind === "ops" && job.pipeline)) return;

      const { location } = spec;
      const graph = withLineage(known.graph, history.runs.stateEvents(summary.id));
      if (!history.snapshots.save(location, graph, history.snapshots.libraries(location), known.at))
        return;
      emit("onSnapshot", { location, graph, at: known.at });
      emit("onAssetsChanged", undefined);
    };
    over
      .then(() => Promise.allSettled(describing))
      .then(learn)
      .catch(console.error);
  });
}
