/** The Dagster instances that clients use. Nothing is shared between two of them. */
import type { InstanceId } from "../../common/model/instance.ts";
import type { Emit } from "../../common/protocol/contract.ts";
import type { RunnerEvent, RunnerEvents } from "../../common/protocol/runner.ts";
import { Pools } from "../scheduler/pools.ts";
import { hasHistory, openHistory } from "../store/histories.ts";
import { History } from "../store/history.ts";
import { CatchUp } from "./catch-up.ts";
import type { Instance } from "./instance.ts";

export class Instances {
  private readonly folder: string;
  private readonly broadcast: (event: RunnerEvent) => void;
  private readonly opened = new Map<InstanceId, Instance>();
  private empty?: History;

  constructor(folder: string, broadcast: (event: RunnerEvent) => void) {
    this.folder = folder;
    this.broadcast = broadcast;
  }

  /** For reading. Until Python has been started for the instance, it is empty and leaves no file. */
  historyOf(id: InstanceId): History {
    if (this.opened.has(id) || hasHistory(this.folder, id)) return this.open(id).history;
    return (this.empty ??= new History(":memory:"));
  }

  open(id: InstanceId): Instance {
    const opened = this.opened.get(id);
    if (opened) return opened;
    const history = openHistory(this.folder, id);
    const emit: Emit<RunnerEvents> = (name, value) =>
      this.broadcast({ name, value, instance: id } as RunnerEvent);
    const catchUp = new CatchUp(history, () => emit("onAssetsChanged", undefined));
    const instance = {
      id,
      history,
      emit,
      catchUp,
      pools: new Pools(),
      describing: new Set<Promise<unknown>>(),
    };
    this.opened.set(id, instance);
    return instance;
  }

  /** Waits for the snapshots of launches that have already begun. */
  async describedHistoryOf(id: InstanceId): Promise<History> {
    await Promise.allSettled([...(this.opened.get(id)?.describing ?? [])]);
    return this.historyOf(id);
  }

  announceAssets(history: History): void {
    for (const instance of this.opened.values())
      if (instance.history === history) instance.emit("onAssetsChanged", undefined);
  }

  close(): void {
    for (const { history } of this.opened.values()) history.close();
  }
}
