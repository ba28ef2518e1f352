/** What the status bar says about schedules and sensors. */
import { describeMissed } from "../../common/model/trigger-words.ts";
import type { TriggerStatus } from "../../common/model/trigger.ts";
import type { Status } from "../workbench/status-item.ts";

/** Undefined when everything is off. */
export function summarize(statuses: TriggerStatus[]): Status | undefined {
  const paused = statuses.filter(({ state }) => state === "paused");
  if (paused.length > 0) {
    return {
      icon: "debug-pause",
      text: `Resume ${paused.length} paused`,
      tooltip: `Left on, and not ticking: ${namesOf(paused)}. Resuming runs the project's code.`,
      command: "daglens.resumeTriggers",
      background: "warning",
    };
  }

  const on = statuses.filter(({ state }) => state === "on");
  if (on.length === 0) return undefined;
  const failing = on.filter(({ lastTick }) => lastTick?.failed).length;
  const missed = on.flatMap((status) => status.missed);
  const troubles = [
    failing > 0 && `${failing} failing`,
    missed.length > 0 && describeMissed(missed),
  ];
  return {
    icon: "watch",
    text: [`${on.length} on while open`, ...troubles].filter(Boolean).join(", "),
    tooltip: `On: ${namesOf(on)}. Schedules and sensors tick only while a window or \`daglens serve\` has the project open.`,
    command: "daglens.showAutomation",
    background: troubles.some(Boolean) ? "warning" : undefined,
  };
}

function namesOf(statuses: TriggerStatus[]): string {
  return statuses.map(({ name }) => name).join(", ");
}
