/** Counts what is on in the status bar, and offers ticks as they are found to be missed. */
import * as vscode from "vscode";
import { describeMissed } from "../../common/model/trigger-words.ts";
import { triggerId, type TriggerStatus } from "../../common/model/trigger.ts";
import type { MissedChoice } from "../../common/protocol/automation.ts";
import type { Services } from "../services.ts";
import { invoke } from "../workbench/invoke.ts";
import { notify, type WayOut } from "../workbench/messages.ts";
import { StatusItem } from "../workbench/status-item.ts";
import { summarize } from "./trigger-summary.ts";

export function registerTriggerFeedback({ triggers }: Services): vscode.Disposable {
  const item = new StatusItem("automation", "Daglens Schedules and Sensors");
  /** For each schedule, the latest missed time that has been offered. */
  const offered = new Map<string, number>();
  return vscode.Disposable.from(
    item,
    triggers.onChanged((statuses) => {
      item.draw(summarize(statuses));
      for (const trigger of statuses) {
        const latest = trigger.missed.at(-1);
        if (trigger.state !== "on" || !latest || offered.get(triggerId(trigger)) === latest)
          continue;
        offered.set(triggerId(trigger), latest);
        offerMissed(trigger);
      }
    }),
  );
}

function offerMissed(trigger: TriggerStatus): void {
  const { name, missed } = trigger;
  const choice = (title: string, run: MissedChoice): WayOut => ({
    title,
    take: () => invoke("daglens.settleMissed", { trigger, run }),
  });
  const runs =
    missed.length > 1
      ? [choice("Run Latest", "latest"), choice("Run All", "all")]
      : [choice("Run", "all")];
  notify("info", `${name} has ${describeMissed(missed)}.`, ...runs, choice("Skip", "none"));
}
