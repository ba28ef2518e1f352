import type { ReactNode } from "react";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { verdictOf } from "../../common/model/check-verdicts.ts";
import { counted } from "../../common/model/counted.ts";
import { Icon } from "../toolkit.tsx";
import type { AssetNode } from "./asset-index.ts";

/** The small signs on a node: what triggers it, its checks, and partitions that have no bar yet. */
export function AssetMarks(props: { node: AssetNode; status: AssetStatus | undefined }): ReactNode {
  const { checks, triggers, asset } = props.node;
  const results = checks.map(({ name }) => props.status?.checks.find((each) => each.name === name));
  const passed = results.filter((result) => result && verdictOf(result) === "passed").length;
  const anyFailed = results.some((result) => result?.passed === false);

  return (
    <span className="marks">
      {triggers.length > 0 && (
        <Mark label={triggers.join(", ")}>
          <Icon name={triggers.some((each) => each.startsWith("schedule")) ? "clockface" : "zap"} />
        </Mark>
      )}
      {checks.length > 0 && (
        <Mark label={`${passed} of ${counted(checks.length, "check")} passed`}>
          <Icon
            name="checklist"
            tone={anyFailed ? "warning" : passed === checks.length ? "good" : "none"}
          />
          {passed}/{checks.length}
        </Mark>
      )}
      {asset.partitions && !props.status?.partitions && (
        <Mark label={`Partitioned ${asset.partitions.summary}`}>
          <Icon name="layers" />
        </Mark>
      )}
    </span>
  );
}

function Mark({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <span className="mark" role="img" aria-label={label} title={label}>
      {children}
    </span>
  );
}
