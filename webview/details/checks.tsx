import type { ReactNode } from "react";
import { neverRun, verdictAppearances, type Appearance } from "../../common/model/appearance.ts";
import type { CheckResult } from "../../common/model/asset-status.ts";
import { describeResult, verdictOf } from "../../common/model/check-verdicts.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Check } from "../../common/model/graph.ts";
import { invoke, openSource } from "../extension-link/actions.ts";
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
  const appearance = checkAppearance(latest && { ...latest, old: props.isOld });
  const description = latest?.error ?? latest?.description ?? check.description;
  return (
    <li className="check" aria-label={`${name}: ${appearance.words}`}>
      <div className="toolbar">
        <StateIcon appearance={appearance} />
        {check.span ? <Link onPress={() => openSource(check.span)}>{name}</Link> : name}
        {check.blocking && <Badge>blocking</Badge>}
        <span className="muted">{appearance.words}</span>
        <span className="spacer" />
        <span className="check-history">
          {results
            .slice(0, maxPastResults)
            .toReversed()
            .map((result, position) => {
              const label = [
                checkAppearance(result).words,
                result.partition,
                formatMoment(result.at),
              ]
                .filter(Boolean)
                .join(", ");
              return (
                <RunLink key={position} root={location.root} run={result.run}>
                  <span role="img" aria-label={label} title={label}>
                    <StateIcon appearance={checkAppearance(result)} />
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

function checkAppearance(result: CheckResult | undefined): Appearance {
  if (!result) return neverRun;
  const verdict = verdictOf(result);
  const mild = verdict === "failed" && result.severity === "warning" ? ", as a warning" : "";
  return { ...verdictAppearances[verdict], words: describeResult(result) + mild };
}
