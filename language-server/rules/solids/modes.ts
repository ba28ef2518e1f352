/** A pipeline against its modes: the resources that each lacks, and presets that name none of them. */
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import { withNested } from "../../analysis/config/runnable.ts";
import type { OpJob, ResourceUse } from "../../analysis/dagster/model.ts";
import type { Pipeline } from "../../analysis/dagster/pipeline-model.ts";
import { given } from "../../analysis/evaluator/read.ts";
import { rootManagersOf } from "../../analysis/solids/solids.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import type { Sources } from "../core/sources.ts";

export function modeMistakes(sources: Sources, job: OpJob, pipeline: Pipeline): Finding[] {
  const uses = withNested([job.graph]).flatMap((each) =>
    each.kind === "graph" ? each.nodes.flatMap(rootManagersOf) : each.resources,
  );
  return [
    ...uses.flatMap((use) => lackedResource(sources, job, pipeline, use)),
    ...(pipeline.modesKnown ? unknownModes(sources, pipeline) : []),
  ];
}

function lackedResource(
  sources: Sources,
  job: OpJob,
  { modes }: Pipeline,
  { key, at }: ResourceUse,
): Finding[] {
  const lacking = modes.filter((mode) => !mode.hasUnknownResources && !mode.resources.has(key));
  const [first] = lacking;
  if (!first || key === "io_manager") return [];
  const meant = lacking.length === modes.length ? nearest(key, first.resources.keys()) : undefined;
  const names = listNames(
    lacking.map(({ name }) => name),
    "or",
  );
  const advice = didYouMean(meant) || " Add it to `resource_defs` in each `ModeDefinition`.";
  const message = `\`${job.name ?? "The pipeline"}\` has no resource \`${key}\` in the mode ${names}.${advice}`;
  return [finding("missing-resource", at, message, sources.rename(spanOf(at), key, meant))];
}

function unknownModes(sources: Sources, { modes, presets }: Pipeline): Finding[] {
  const names = modes.map(({ name }) => name);
  return presets.flatMap(({ call, mode }) => {
    if (mode === undefined || names.includes(mode)) return [];
    const at = given(call, "mode", 3)?.at ?? calleePlace(call);
    const meant = nearest(mode, names);
    const advice = didYouMean(meant) || ` Set \`mode\` to ${listNames(names, "or")}.`;
    const message = `The pipeline has no mode \`${mode}\`.${advice}`;
    return finding("unknown-mode", at, message, sources.rename(spanOf(at), mode, meant));
  });
}
