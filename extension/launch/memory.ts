/** What the user last launched. It is kept in the workspace's state, outside their repository. */
import type * as vscode from "vscode";
import { locationId } from "../../common/model/code-location.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { selectionName, type Target } from "./selection.ts";

export interface Launch {
  spec: RunSpec;
  debug: boolean;
  /** The config came from the partition, so it must not be used for another one. */
  forgetConfig?: boolean;
}

type Choices = Pick<RunSpec, "partition" | "config">;

export class LaunchMemory {
  private readonly state: vscode.Memento;

  constructor(state: vscode.Memento) {
    this.state = state;
  }

  get last(): Launch | undefined {
    return this.state.get("lastLaunch");
  }

  choicesFor(target: Target): Choices {
    return this.state.get(keyOf(target), {});
  }

  /** Kept even if it is then refused, so that one key tries it again after a repair. */
  rememberAttempt(launch: Launch): void {
    void this.state.update("lastLaunch", launch);
  }

  rememberChoices({ spec, forgetConfig }: Launch): void {
    if (spec.configFiles) return;
    const choices: Choices = {
      partition: spec.partition,
      config: forgetConfig ? undefined : spec.config,
    };
    void this.state.update(keyOf(spec), choices);
  }
}

function keyOf({ location, selection }: Target): string {
  return JSON.stringify([
    "choices",
    locationId(location),
    selection.kind,
    selectionName(selection),
  ]);
}
