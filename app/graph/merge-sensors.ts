/** Fills in what each sensor of automation conditions covers, and whether the default one is needed. */
import { uniqueBy } from "../../common/collections.ts";
import {
  coveredId,
  defaultSensorName,
  withDefaultSensor,
} from "../../common/model/condition-sensors.ts";
import type { Covered, Graph, Sensor } from "../../common/model/graph.ts";
import type { Reading } from "../../language-server/analysis/reading.ts";

/** `merged` has the other definitions as they will be shown, and the sensors that the user wrote. */
export function mergeConditionSensors(reading: Reading, loaded: Graph, merged: Graph): Sensor[] {
  const read = reading.graph;
  if (![...read.sensors, ...loaded.sensors].some(({ forConditions }) => forConditions))
    return merged.sensors;
  const existing = idsOf(merged);
  const settled = idsOf({
    assets: read.assets.filter(({ key, span }) => span && !reading.doubtsAbout(key).automation),
    checks: read.checks,
  });
  const named = ({ sensors }: Graph, name: string): Sensor | undefined =>
    sensors.find((sensor) => sensor.name === name);
  /** With `isSure`, source has the last word on all that it has read. */
  const coversOf = (name: string, isSure: boolean): Covered[] => {
    const more = (named(loaded, name)?.covers ?? []).filter(
      (each) => existing.has(coveredId(each)) && !(isSure && settled.has(coveredId(each))),
    );
    return uniqueBy([...(named(read, name)?.covers ?? []), ...more], coveredId);
  };

  const isImplied = ({ name, span }: Sensor): boolean => name === defaultSensorName && !span;
  const written = merged.sensors
    .filter((sensor) => !isImplied(sensor))
    .map((sensor) => {
      const isSure = named(read, sensor.name)?.covers !== undefined;
      return sensor.forConditions && (isSure || named(loaded, sensor.name))
        ? { ...sensor, covers: coversOf(sensor.name, isSure) }
        : sensor;
    });
  const areTargetsRead = read.sensors.every(
    ({ forConditions, covers }) => !forConditions || covers,
  );
  const isUnread = (job: string): boolean =>
    merged.jobs.some(({ name }) => name === job) && !read.jobs.some(({ name }) => name === job);
  const jobs = [
    ...(named(read, defaultSensorName)?.jobs ?? []),
    ...(named(loaded, defaultSensorName)?.jobs.filter(isUnread) ?? []),
  ];
  return withDefaultSensor(written, coversOf(defaultSensorName, areTargetsRead), jobs);
}

function idsOf({ assets, checks }: Pick<Graph, "assets" | "checks">): Set<string> {
  return new Set([
    ...assets.flatMap(({ key, execution }) =>
      execution === "external" ? [] : coveredId({ asset: key }),
    ),
    ...checks.map(({ asset, name }) => coveredId({ asset, check: name })),
  ]);
}
