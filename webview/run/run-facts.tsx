import type { ReactNode } from "react";
import { writeConfigYaml } from "../../common/model/config/yaml.ts";
import { describeFork, type ForkPoint } from "../../common/model/fork.ts";
import type { RunDetails } from "../../common/model/run.ts";
import { Facts } from "../parts/facts.tsx";
import { RunLink } from "../parts/link.tsx";
import { FrameLine } from "../parts/traceback.tsx";
import { tagsInWords } from "../plain/tags.ts";

const forkPoints: Record<ForkPoint, string> = {
  code: "Ready with your code imported.",
  libraries: "Ready with libraries imported.",
  dagster: "Ready with Dagster imported.",
  none: "A new interpreter for each step.",
};

/** The config and tags that a run had, and how it was carried out. */
export function RunFacts({ root, details }: { root: string; details: RunDetails }): ReactNode {
  const { summary, config, tags, fork, spec } = details;
  const { parent } = summary;
  return (
    <div className="scroller">
      <div className="sections">
        <Facts
          facts={[
            [
              "Config",
              Object.keys(config).length > 0 ? <pre>{writeConfigYaml(config).trim()}</pre> : "none",
            ],
            ["Tags", tagsInWords(tags) || "none"],
            ["Run id", summary.id],
            [
              "Repeats",
              parent && (
                <RunLink root={root} run={parent}>
                  {parent}
                </RunLink>
              ),
            ],
            [
              "Retried as",
              details.retriedAs && (
                <RunLink root={root} run={details.retriedAs}>
                  {details.retriedAs}
                </RunLink>
              ),
            ],
            ["Code location", spec.location.name],
            ["Queue", details.queue],
            ["Processes", `${forkPoints[fork.point]}\n${describeFork(fork)}`],
            ["Caused by", fork.place && <FrameLine frame={fork.place} />],
          ]}
        />
      </div>
    </div>
  );
}
