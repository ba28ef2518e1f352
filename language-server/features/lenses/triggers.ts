/** The switch, next tick and Test tick in the lenses of a schedule or sensor. */
import { upcomingTimes } from "../../../common/model/cron.ts";
import type { Schedule } from "../../../common/model/graph.ts";
import { triggerId, type Trigger, type TriggerStatus } from "../../../common/model/trigger.ts";
import { describeBacklog, describeTime } from "../../../common/model/trigger-words.ts";
import { action, title, type Action } from "./lens.ts";

export function triggerActions(
  statuses: TriggerStatus[],
  trigger: Trigger,
  schedule: Pick<Schedule, "cron" | "timezone"> | undefined,
  now = Date.now(),
): Action[] {
  const status = statuses.find((each) => triggerId(each) === triggerId(trigger));
  const upcoming = upcomingTimes(schedule, status, now);
  const lastTick = status?.state === "off" ? undefined : status?.lastTick;
  const facts = [
    ...upcoming.slice(0, 1).map((next) => `next ${describeTime(next)}`),
    ...(status ? describeBacklog(status) : []),
    lastTick?.outcome ?? "Ticks",
  ];
  return [
    switchOf(trigger, status),
    action("Test tick", "daglens.testTick", trigger),
    ...facts.map((fact) => action(title(fact), "daglens.showAutomation", trigger)),
  ];
}

function switchOf(trigger: Trigger, status: TriggerStatus | undefined): Action {
  switch (status?.state ?? "off") {
    case "off":
      return action(title("Off: turn on", "circle-large"), "daglens.startTrigger", trigger);
    case "on":
      return action(title("On: turn off", "pass-filled"), "daglens.stopTrigger", trigger);
    case "paused":
      return action(title("Paused: resume", "debug-pause"), "daglens.startTrigger", trigger);
  }
}
