import type { ReactNode } from "react";
import type { CheckResult } from "../../common/model/asset-status.ts";
import { describeResult, verdictOf } from "../../common/model/check-verdicts.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Check } from "../../common/model/graph.ts";
import { neverRun, verdictLooks, type Look } from "../../common/model/look.ts";
import { invoke, openSource } from "../host/actions.ts";
import { Link, RunLink } from "../parts/link.tsx";
import { MetadataList } from "../parts/metadata.tsx";
import { formatMoment } from "../plain/format.ts";
import { Badge, IconButton, StateIcon } from "../toolkit.tsx";

const maxPastResults = 20;

/** One check: its latest result in full, and its earlier ones as a strip. `results` is newest first. */
export function CheckEntry(props: {
  location: CodeLocation;
  check: Check;
  results: CheckResult[];
  isOld: boolean;
  canRun: boolean;
}): ReactNode {
  const { location, check, results } = props;
  const { asset, name } = check;
  const [latest, previous] = results;
  const look = checkLook(latest && { ...latest, old: props.isOld });
  const description = latest?.error ?? latest?.description ?? check.description;
  return (
    <li className="check" aria-label={`${name}: ${look.words}`}>
      <div className="toolbar">
        <StateIcon look={look} />
        {check.span ? <Link onPress={() => openSource(check.span)}>{name}</Link> : name}
        {check.blocking && <Badge>blocking</Badge>}
        <span className="muted">{look.words}</span>
        <span className="spacer" />
        <span className="check-history">
          {results
            .slice(0, maxPastResults)
            .toReversed()
            .map((result, position) => {
              const label = [checkLook(result).words, result.partition, formatMoment(result.at)]
                .filter(Boolean)
                .join(", ");
              return (
                <RunLink key={position} root={location.root} run={result.run}>
                  <span role="img" aria-label={label} title={label}>
                    <StateIcon look={checkLook(result)} />
                  </span>
                </RunLink>
              );
            })}
        </span>
        {props.canRun && (
          <IconButton
            icon="play"
            label={`Run the check ${name}`}
            onPress={() =>
              invoke("daglens.launch", {
                location,
                selection: { kind: "checks", checks: [{ asset, name }] },
              })
            }
          />
        )}
      </div>
      {description && <p className="muted">{description}</p>}
      {latest && (
        <MetadataList root={location.root} metadata={latest.metadata} before={previous?.metadata} />
      )}
    </li>
  );
}

function checkLook(result: CheckResult | undefined): Look {
  if (!result) return neverRun;
  const verdict = verdictOf(result);
  const mild = verdict === "failed" && result.severity === "warning" ? ", as a warning" : "";
  return { ...verdictLooks[verdict], words: describeResult(result) + mild };
}
