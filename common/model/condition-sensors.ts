/** Which sensor evaluates which automation conditions. */
import { cachedBy } from "../collections.ts";
import type { AssetKey } from "./asset-key.ts";
import type { Covered, Graph, Sensor } from "./graph.ts";

/** Dagster adds it for the conditions that no other sensor targets. */
export const defaultSensorName = "default_automation_condition_sensor";

export function coveredId({ asset, check }: Covered): string {
  return JSON.stringify([asset, check]);
}

/** Undefined if the asset has no condition, or if its sensor is not known until the code is loaded. */
export function conditionSensorOf(graph: Graph, asset: AssetKey): Sensor | undefined {
  return sensorsByAsset(graph).get(asset);
}

const sensorsByAsset = cachedBy(({ sensors }: Graph) => {
  const byAsset = new Map<AssetKey, Sensor>();
  for (const sensor of sensors) {
    for (const { asset, check } of sensor.covers ?? []) {
      if (check === undefined) byAsset.set(asset, sensor);
    }
  }
  return byAsset;
});

/** A sensor's `default_condition` goes to assets that have none of their own. */
export function hasCondition(graph: Graph, asset: AssetKey): boolean {
  return conditionedAssets(graph).has(asset) || sensorsByAsset(graph).has(asset);
}

const conditionedAssets = cachedBy(
  ({ assets }: Graph) =>
    new Set(
      assets.flatMap(({ key, automation, execution }) =>
        automation !== undefined && execution !== "external" ? key : [],
      ),
    ),
);

/** Adds the default sensor if the others leave it any of `conditioned`, or if jobs have conditions. */
export function withDefaultSensor(
  sensors: Sensor[],
  conditioned: Covered[],
  jobs: string[],
): Sensor[] {
  const claimed = new Set(sensors.flatMap(({ covers = [] }) => covers.map(coveredId)));
  const covers = conditioned.filter((each) => !claimed.has(coveredId(each)));
  if (covers.length + jobs.length === 0) return sensors;
  return [
    // Dagster's own takes the place of a namesake.
    ...sensors.filter(({ name }) => name !== defaultSensorName),
    { name: defaultSensorName, jobs, forConditions: true, covers },
  ];
}
