/** Schedules and run requests that name a job which is not there. */
import { nearest } from "../../../common/model/nearest.ts";
import { jobNameOf } from "../../analysis/dagster/automation.ts";
import { allKnown, given, stringOf } from "../../analysis/evaluator/read.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { requestsOf } from "../core/requests.ts";

export function unknownTargets(context: LocationContext): Finding[] {
  const { repository, sources } = context;
  const check = (written: Value | undefined, jobs: Value[], owner: string): Finding[] => {
    const names = jobs.map(jobNameOf);
    if (written?.kind !== "str" || !allKnown(names) || names.includes(written.value)) return [];
    const { value: name, at } = written;
    const meant = nearest(name, names);
    const message = `${owner} no job named \`${name}\`.${didYouMean(meant)}`;
    return [finding("unknown-job", at, message, sources.rename(spanOf(at), name, meant))];
  };
  const all = repository.jobs.map(({ definition }) => definition);
  const schedules =
    context.knowsAllAssets && context.knowsAllResources
      ? repository.instigators.filter(({ call }) =>
          /^dagster\.(schedule|ScheduleDefinition)$/.test(call.name),
        )
      : [];
  return [
    ...schedules.flatMap(({ call }) => {
      const name = given(call, "job_name");
      // Dagster makes jobs of its own, such as `__ASSET_JOB`.
      return stringOf(name)?.startsWith("__") ? [] : check(name, all, "These definitions have");
    }),
    ...requestsOf(context).flatMap(({ call, instigator }) =>
      instigator.kind === "sensor" && instigator.targets.length > 0
        ? check(given(call, "job_name"), instigator.targets, "This sensor targets")
        : [],
    ),
  ];
}
