/** The lenses of automation conditions and their sensors. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { conditionSensorOf, hasCondition } from "../../../common/model/condition-sensors.ts";
import { counted } from "../../../common/model/counted.ts";
import { sensorStatus } from "../../../common/model/trigger.ts";
import { action, type Action, type LensContext } from "./lens.ts";

export function whyActions(context: LensContext, keys: AssetKey[]): Action[] {
  const { analysis, location, statuses } = context;
  const assets = keys.filter((key) => hasCondition(analysis.graph, key));
  if (assets.length === 0) return [];
  const sensors = new Set(assets.flatMap((key) => conditionSensorOf(analysis.graph, key) ?? []));
  const idle = [...sensors]
    .map(({ name }) => sensorStatus(statuses.triggers, location, name)?.state ?? "off")
    .find((state) => state !== "on");
  return [action(idle ? `Why? (sensor ${idle})` : "Why?", "daglens.explain", { location, assets })];
}

/** "Sensor of 3 conditions", if that is what it is. */
export function coverage({ analysis }: LensContext, name: string | undefined): string | undefined {
  const covers = analysis.graph.sensors.find((sensor) => sensor.name === name)?.covers;
  return covers && `Sensor of ${counted(covers.length, "condition")}`;
}
