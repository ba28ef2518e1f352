/** What all of a runner's work shares: the project's warm Pythons, its history, and its clients. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { crash } from "../../common/model/python-error.ts";
import type { Emit } from "../../common/protocol/contract.ts";
import type { RunnerEvents, Runtime, Site } from "../../common/protocol/runner.ts";
import { foldersOf } from "../client/folders.ts";
import { dismiss, openHost, type Host } from "../python/host.ts";
import { launchVariables, Pythons } from "../python/pythons.ts";
import type { WarmPython } from "../python/warm-python.ts";
import type { Worker } from "../python/worker.ts";
import { Histories } from "../store/histories.ts";
import type { History } from "../store/history.ts";
import { runnerEnded } from "../store/recovery.ts";
import { CatchUp } from "./catch-up.ts";
import { keepLineage } from "./inferred-lineage.ts";
import { readLayout } from "./partition-keys.ts";

export interface Context {
  python: WarmPython;
  env: Record<string, string>;
  history: History;
}

export class Project {
  readonly root: string;
  /** Where the project's data is kept. */
  readonly folder: string;
  readonly histories: Histories;
  readonly emit: Emit<RunnerEvents>;
  readonly catchUp: CatchUp;
  private readonly pythons: Pythons;

  constructor(root: string, folder: string, emit: Emit<RunnerEvents>) {
    this.root = root;
    this.folder = folder;
    this.emit = emit;
    this.catchUp = new CatchUp(() => emit("onAssetsChanged", undefined));
    this.pythons = new Pythons(foldersOf(root, folder));
    this.histories = new Histories(folder, () => emit("onHistoryReplaced", undefined));
  }

  /** The Python stays for as long as `work` lasts, even if a newer one replaces it. */
  async withPython<Result>(
    runtime: Runtime,
    work: (context: Context) => Promise<Result>,
  ): Promise<Result> {
    const python = await this.pythons.get(runtime);
    const release = python.hold();
    try {
      const history = this.histories.use(python.instance);
      await closeOrphans(python, history);
      const context = { python, env: launchVariables(runtime), history };
      this.catchUp.follow(context);
      return await work(context);
    } finally {
      this.catchUp.soon();
      release();
    }
  }

  /** Imports the user's code to answer a question, and keeps nothing that the import opened. */
  ask<Result>(
    site: Site,
    question: (host: Worker, graph: Graph, context: Context) => Promise<Result>,
  ): Promise<Result> {
    return this.withPython(site.runtime, async (context) => {
      const { host, graph } = await this.importCode(context, site.location, { forRun: false });
      try {
        return await question(host.worker, graph, context);
      } finally {
        await dismiss(host.python, host.worker);
        void host.python.prepare(host.libraries);
      }
    });
  }

  /** The caller must see to the host's end. */
  async importCode(
    { python, env, history }: Context,
    location: CodeLocation,
    { forRun }: { forRun: boolean },
  ): Promise<{ host: Host; graph: Graph }> {
    const libraries = python.forks ? history.snapshots.libraries(location) : [];
    const host = await openHost({ python, env, location, libraries, forRun });
    try {
      const described = await host.worker.call("describe", {});
      const graph = keepLineage(described, history.snapshots.graph(location));
      const isNewGraph = history.snapshots.save(location, graph, host.libraries);
      if (isNewGraph) this.emit("onSnapshot", { location, graph });
      const isNewLayout = await readLayout(host.worker, history, location);
      if (isNewGraph || isNewLayout) this.emit("onAssetsChanged", undefined);
      return { host, graph };
    } catch (error) {
      await dismiss(python, host.worker);
      throw error;
    }
  }
}

/** The clerk closes these itself when the runner dies, unless it is killed too. */
async function closeOrphans(python: WarmPython, history: History): Promise<void> {
  for (const run of history.runs.orphans()) {
    const clerk = await python.clerk.get();
    await clerk.call("endRun", { run, state: "failed", error: crash(runnerEnded) });
    history.runs.setOrphaned(run, false);
  }
}
