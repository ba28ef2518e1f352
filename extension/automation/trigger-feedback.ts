/** Counts what is on in the status bar, and offers ticks as they are found to be missed. */
import * as vscode from "vscode";
import { describeMissed } from "../../common/model/trigger-words.ts";
import { triggerId, type TriggerStatus } from "../../common/model/trigger.ts";
import type { MissedChoice } from "../../common/protocol/automation.ts";
import type { Services } from "../services.ts";
import { invoke } from "../workbench/invoke.ts";
import { notify, type WayOut } from "../workbench/messages.ts";
import { Owner } from "../workbench/owner.ts";
import { summarize } from "./summary.ts";

export class TriggerFeedback extends Owner {
  private readonly item = this.own(
    vscode.window.createStatusBarItem("daglens.automation", vscode.StatusBarAlignment.Left),
  );
  /** For each schedule, the latest missed time that has been offered. */
  private readonly offered = new Map<string, number | undefined>();

  constructor({ triggers }: Services) {
    super();
    this.item.name = "Daglens Schedules and Sensors";
    this.own(
      triggers.onChanged((statuses) => {
        this.draw(statuses);
        for (const status of statuses) this.offerMissed(status);
      }),
    );
  }

  private draw(statuses: TriggerStatus[]): void {
    const summary = summarize(statuses);
    if (!summary) return this.item.hide();
    const { icon, text, tooltip, command, needsAttention } = summary;
    this.item.text = `$(${icon}) ${text}`;
    this.item.accessibilityInformation = {
      label: `Schedules and sensors: ${text}`,
      role: "button",
    };
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.backgroundColor = needsAttention
      ? new vscode.ThemeColor("statusBarItem.warningBackground")
      : undefined;
    this.item.show();
  }

  private offerMissed(trigger: TriggerStatus): void {
    const { name, state, missed } = trigger;
    const latest = missed.at(-1);
    if (state !== "on" || !latest || this.offered.get(triggerId(trigger)) === latest) return;
    this.offered.set(triggerId(trigger), latest);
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
}
