/** What all of a runner's work shares: the project's warm Pythons and its Dagster instances. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { ComponentState, Refresh } from "../../common/model/component-state.ts";
import type { Graph } from "../../common/model/graph.ts";
import { crash } from "../../common/model/python-error.ts";
import type { Selection } from "../../common/model/run.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { RunnerEvent } from "../../common/protocol/runner.ts";
import type { Runtime, Site } from "../../common/protocol/runtime.ts";
import { foldersOf } from "../client/folders.ts";
import { Provenance } from "../provenance/provenance.ts";
import { launchVariables, Pythons } from "../python/pythons.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { Presence, Purpose } from "../python/supply.ts";
import type { WarmPython } from "../python/warm-python.ts";
import { setLastUsedInstance } from "../store/histories.ts";
import type { History } from "../store/history.ts";
import { runnerEnded } from "../store/recovery.ts";
import { tidyHeapSoon } from "../tidy-heap.ts";
import { CodeLoader, type CurrentCode } from "./current-code.ts";
import { InstanceFinder } from "./instance-finder.ts";
import type { Instance } from "./instance.ts";
import { Instances } from "./instances.ts";

export interface Context extends Instance {
  python: WarmPython;
  env: Record<string, string>;
}

export class Project {
  readonly instances: Instances;
  readonly finder: InstanceFinder;
  readonly dataFolder: string;
  readonly pythons: Pythons;
  readonly provenance: Provenance;
  private readonly code: CodeLoader;

  constructor(
    root: string,
    dataFolder: string,
    broadcast: (event: RunnerEvent) => void,
    presence: Presence,
  ) {
    const folders = foldersOf(root, dataFolder);
    this.dataFolder = dataFolder;
    this.instances = new Instances(dataFolder, broadcast);
    this.finder = new InstanceFinder(dataFolder, folders);
    this.pythons = new Pythons(folders, presence);
    this.provenance = new Provenance({
      cacheFolder: folders.cache,
      hold: () => presence.hold(),
      announce: (history) => this.instances.announceAssets(history),
    });
    this.code = new CodeLoader(folders);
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
      tidyHeapSoon();
    }
  }

  /** Nothing that a question opens outlasts it, and nothing that it changes reaches a step. */
  withDefinitions<Result>(
    { runtime, location }: Site,
    question: (definitions: LoadedDefinitions, graph: Graph, context: Context) => Promise<Result>,
    purpose: Purpose = "question",
  ): Promise<Result> {
    return this.withPython(runtime, async (context) => {
      const { codeImport, graph, giveBack, importTime } = await this.loadCode(
        context,
        location,
        purpose,
      );
      try {
        return await question(codeImport.worker, await graph, context);
      } finally {
        await giveBack();
        if (importTime) void codeImport.python.prepare(codeImport.libraries);
      }
    });
  }

  loadCode(
    context: Context,
    location: CodeLocation,
    purpose: Purpose,
    selection?: Selection,
  ): Promise<CurrentCode> {
    const { python, env } = context;
    return this.code.load({ python, env, instance: context, location, purpose, selection });
  }

  /** As they are after the refresh. */
  componentStates({ runtime, location }: Site, refresh: Refresh): Promise<ComponentState[]> {
    return this.withPython(runtime, async (instance) => {
      const { python, env } = instance;
      const request = { python, env, instance, location, purpose: "exact" } as const;
      const { graph, states, giveBack } = await this.code.load(request, refresh);
      await graph.finally(giveBack);
      const keys = states.map(({ key }) => key);
      const key = refresh === "all" ? undefined : refresh.find((each) => !keys.includes(each));
      if (key !== undefined) throw refusal("unknown-state", { key }, { given: key, choices: keys });
      return states;
    });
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
