/** Run requests that their sensor or schedule cannot turn into a run. */
import { groupBy } from "../../../common/collections.ts";
import type { Instigator } from "../../analysis/dagster/model.ts";
import { argumentOf, given, isWhole, itemsOf, positionals } from "../../analysis/evaluator/read.ts";
import type { LocationContext } from "../core/context.ts";
import { finding, type Finding } from "../core/finding.ts";
import { requestsOf, type RunRequest } from "../core/requests.ts";

export function invalidRequests(context: LocationContext): Finding[] {
  const requests = requestsOf(context).filter(
    ({ call }) => call.name === "dagster.RunRequest" && !call.guarded,
  );
  return [
    ...requests.flatMap((request) => [
      ...withoutJob(request),
      ...selectionMistakes(context, request),
    ]),
    ...[...groupBy(requests, ({ instigator }) => instigator)].flatMap(([instigator, own]) =>
      severalWithoutKeys(context, instigator, own),
    ),
  ];
}

function severalWithoutKeys(
  { analysis }: LocationContext,
  { kind, fn }: Instigator,
  requests: RunRequest[],
): Finding[] {
  if (kind !== "schedule" || !fn || requests.length < 2) return [];
  const { yields, returns } = analysis.trace(fn);
  const sure = [...yields, ...returns].filter(({ conditional }) => !conditional);
  // A list that was not followed to its end may have lost items.
  const sent = new Set(sure.flatMap(({ value }) => (isWhole(value) ? itemsOf(value) : value)));
  const together = requests.filter(({ call }) => sent.has(call) && !call.conditional);
  const message = "A schedule that requests several runs has to give each a `run_key`.";
  return together.length < 2
    ? []
    : together
        .filter(({ call }) => !given(call, "run_key", 0))
        .map(({ at }) => finding("invalid-run-request", at, message));
}

function withoutJob({ instigator, call, at }: RunRequest): Finding[] {
  if (!/^dagster\.(sensor|SensorDefinition)$/.test(instigator.call.name)) return [];
  if (hasNoTarget(instigator)) {
    const message = `\`${instigator.name ?? "The sensor"}\` has nothing to run. Give it a \`job\` or a \`target\`.`;
    return [finding("invalid-run-request", at, message)];
  }
  const jobs = instigator.targets.filter(({ kind }) => kind === "job" || kind === "asset-job");
  if (jobs.length < 2 || given(call, "job_name") || positionals(call).length > 2) return [];
  const message = "This sensor targets several jobs, so the request needs a `job_name`.";
  return [finding("invalid-run-request", at, message)];
}

function hasNoTarget({ call, targets, pipeline }: Instigator): boolean {
  const mayNameJob = positionals(call).length > (call.name === "dagster.sensor" ? 0 : 1);
  const keywords = ["job_name", "pipeline_name", "jobs"];
  return (
    targets.length === 0 &&
    pipeline?.name === undefined &&
    !call.gap &&
    !mayNameJob &&
    !keywords.some((name) => given(call, name))
  );
}

function selectionMistakes({ repository }: LocationContext, { call, job }: RunRequest): Finding[] {
  const argument = argumentOf(call, "asset_selection");
  if (!argument) return [];
  const items = itemsOf(argument.value);
  if (
    argument.value.kind === "selection" ||
    items.some(({ kind }) => kind === "assets" || kind === "str")
  ) {
    const message = "A run request's `asset_selection` has to be a list of `AssetKey`s.";
    return [finding("invalid-run-request", argument.at, message)];
  }
  // Only a sensor's `asset_selection` is held against its requests.
  if (!job?.assets || job.isUnsure || !given(job.definition.call, "asset_selection")) return [];
  const targeted = new Set(job.assets);
  return items.flatMap((item) => {
    if (item.kind !== "key" || targeted.has(item.key)) return [];
    const asset = repository.assetsByKey.get(item.key)?.[0];
    if (asset?.definition?.execution !== "materializable") return [];
    const message = `\`${item.key}\` is not among the assets that this sensor selects. Add it to the sensor's \`asset_selection\`, or leave it out here.`;
    return finding("invalid-run-request", argument.at, message);
  });
}
