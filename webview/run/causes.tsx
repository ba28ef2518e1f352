/** Why a run is not plain green. This comes before everything else on the page. */
import type { ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import { errorHeadline, userFrame } from "../../common/model/python-error.ts";
import type { RunDetails } from "../../common/model/run.ts";
import { stallWords, tellingThreads } from "../../common/model/stall.ts";
import { invoke } from "../extension-link/actions.ts";
import { Link } from "../parts/link.tsx";
import { Banner } from "../parts/notice.tsx";
import { Stacks, Traceback } from "../parts/traceback.tsx";
import { metadataInWords } from "../plain/format.ts";
import type { StepNames } from "./step-rows.ts";
import type { FailedCheck } from "./use-run.ts";

// The rest are in the timeline and the log.
const maxCauses = 5;

export function Causes(props: {
  details: RunDetails;
  failedChecks: FailedCheck[];
  nameOf: StepNames;
}): ReactNode {
  const { steps, error, notices, spec } = props.details;
  const failures = steps.flatMap(({ key, state, error }) =>
    // A blocking check fails its step with an exception that only repeats the check's result.
    state === "failed" && error && error.type !== "DagsterAssetCheckFailedError"
      ? { key, error }
      : [],
  );
  // Mapped steps tend to fail alike.
  const alike = Map.groupBy(failures, ({ error }) =>
    JSON.stringify([errorHeadline(error), userFrame(error)]),
  );
  return (
    <div className="causes">
      {error && (
        <Banner tone="bad">
          <Traceback error={error} />
        </Banner>
      )}
      {[...alike].slice(0, maxCauses).map(
        ([cause, [first, ...others]]) =>
          first && (
            <Banner key={cause} tone="bad">
              <span className="cause-step muted">
                in {props.nameOf(first.key)}
                {others.length > 0 && ` and ${counted(others.length, "more step")}`}
              </span>
              <Traceback error={first.error} />
            </Banner>
          ),
      )}
      {steps
        .filter(({ stall }) => stall)
        .slice(0, maxCauses)
        .map(({ key, stall = [] }) => (
          <Banner key={key} tone="warning">
            <b>{props.nameOf(key)}</b> {stallWords}
            <Stacks threads={tellingThreads(stall)} />
          </Banner>
        ))}
      {props.failedChecks
        .slice(0, maxCauses)
        .map(({ asset, name, description, metadata }, position) => (
          <Banner key={position} tone="warning">
            Check <b>{name}</b> failed on{" "}
            <Link onPress={() => invoke("daglens.showAsset", { location: spec.location, asset })}>
              {asset}
            </Link>
            {[description, metadataInWords(metadata)].map((text) => text && ` · ${text}`)}
          </Banner>
        ))}
      {notices.map((notice) => (
        <Banner key={notice} tone="none">
          {notice}
        </Banner>
      ))}
    </div>
  );
}
