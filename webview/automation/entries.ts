/** Joins the triggers that the source defines with what the runner knows about them. */
import type { Schedule, Sensor } from "../../common/model/graph.ts";
import { triggerId, type Trigger, type TriggerStatus } from "../../common/model/trigger.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";

export interface Entry {
  trigger: Trigger;
  definition?: Schedule | Sensor;
  status?: TriggerStatus;
}

/** One that is on stays listed when its definition has gone, so that it can be turned off. */
export function entriesOf(locations: AnalysedLocation[], statuses: TriggerStatus[]): Entry[] {
  const entries = new Map<string, Entry>();
  for (const { location, graph } of locations) {
    for (const definition of [...graph.schedules, ...graph.sensors]) {
      const kind = "cron" in definition ? "schedule" : "sensor";
      const trigger: Trigger = { location, kind, name: definition.name };
      entries.set(triggerId(trigger), { trigger, definition });
    }
  }
  for (const status of statuses) {
    const { location, kind, name, state } = status;
    const defined = entries.get(triggerId(status));
    if (!defined && state === "off") continue;
    entries.set(triggerId(status), { trigger: { location, kind, name }, ...defined, status });
  }
  return [...entries.values()].sort((a, b) => a.trigger.name.localeCompare(b.trigger.name));
}
