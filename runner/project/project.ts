/** What all of a runner's work shares: the project's warm Pythons and its Dagster instances. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { crash } from "../../common/model/python-error.ts";
import type { RunnerEvent } from "../../common/protocol/runner.ts";
import type { Runtime, Site } from "../../common/protocol/runtime.ts";
import { foldersOf } from "../client/folders.ts";
import { dismiss, startImport, type CodeImport } from "../python/code-import.ts";
import { launchVariables, Pythons } from "../python/pythons.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { WarmPython } from "../python/warm-python.ts";
import { setLastUsedInstance } from "../store/histories.ts";
import type { History } from "../store/history.ts";
import { runnerEnded } from "../store/recovery.ts";
import { keepLineage } from "./inferred-lineage.ts";
import { InstanceFinder } from "./instance-finder.ts";
import { Instances, type Instance } from "./instances.ts";
import { readLayout } from "./partition-keys.ts";

export interface Context extends Instance {
  python: WarmPython;
  env: Record<string, string>;
}

export class Project {
  readonly instances: Instances;
  readonly finder: InstanceFinder;
  private readonly dataFolder: string;
  private readonly pythons: Pythons;

  constructor(root: string, dataFolder: string, broadcast: (event: RunnerEvent) => void) {
    const folders = foldersOf(root, dataFolder);
    this.dataFolder = dataFolder;
    this.instances = new Instances(dataFolder, broadcast);
    this.finder = new InstanceFinder(dataFolder, folders);
    this.pythons = new Pythons(folders);
  }

  async openInstance(runtime: Runtime): Promise<Instance> {
    const python = await this.pythons.get(runtime);
    const instance = this.instances.open(python.instance);
    this.finder.remember(runtime.env, instance.id);
    setLastUsedInstance(this.dataFolder, instance.id);
    return instance;
  }

  /** The Python stays for as long as `work` lasts, even if a newer one replaces it. */
  async withPython<Result>(
    runtime: Runtime,
    work: (context: Context) => Promise<Result>,
  ): Promise<Result> {
    const python = await this.pythons.get(runtime);
    const instance = this.instances.open(python.instance);
    const release = python.hold();
    try {
      await closeOrphans(python, instance.history);
      instance.catchUp.follow(python);
      return await work({ ...instance, python, env: launchVariables(runtime) });
    } finally {
      instance.catchUp.soon();
      release();
    }
  }

  /** Imports the user's code to answer a question, and keeps nothing that the import opened. */
  withDefinitions<Result>(
    site: Site,
    question: (definitions: LoadedDefinitions, graph: Graph, context: Context) => Promise<Result>,
  ): Promise<Result> {
    return this.withPython(site.runtime, async (context) => {
      const { codeImport, graph } = await this.importCode(context, site.location, {
        forRun: false,
      });
      try {
        return await question(codeImport.worker, graph, context);
      } finally {
        await dismiss(codeImport.python, codeImport.worker);
        void codeImport.python.prepare(codeImport.libraries);
      }
    });
  }

  /** The caller must see to the host's end. */
  async importCode(
    { python, env, history, emit }: Context,
    location: CodeLocation,
    { forRun }: { forRun: boolean },
  ): Promise<{ codeImport: CodeImport; graph: Graph }> {
    const libraries = python.forks ? history.snapshots.libraries(location) : [];
    const at = Date.now();
    const codeImport = await startImport({ python, env, location, libraries, forRun });
    try {
      const described = await codeImport.worker.call("describe", {});
      const graph = keepLineage(described, history.snapshots.graph(location));
      const isNewGraph = history.snapshots.save(location, graph, codeImport.libraries, at);
      if (isNewGraph) emit("onSnapshot", { location, graph, at });
      else emit("onLoaded", { location, at });
      const isNewLayout = await readLayout(codeImport.worker, history, location);
      if (isNewGraph || isNewLayout) emit("onAssetsChanged", undefined);
      return { codeImport, graph };
    } catch (error) {
      await dismiss(python, codeImport.worker);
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
