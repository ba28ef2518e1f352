/** What a simulation found: what it could not foresee, the timeline, and the runs one by one. */
import { useMemo, useState, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import {
  describeCause,
  describeFailure,
  describePretendRun,
  toTheMinute,
} from "../../common/model/simulation-words.ts";
import type { PretendRun, SimulatedTrigger, Simulation } from "../../common/model/simulation.ts";
import { Link } from "../parts/link.tsx";
import { Banner } from "../parts/notice.tsx";
import { Section } from "../parts/section.tsx";
import { Traceback } from "../parts/traceback.tsx";
import { assetLanes, triggerLanes, type Lane } from "./lanes.ts";
import { Timeline } from "./timeline.tsx";

const runsAtATime = 50;

export function Outcome({ simulation }: { simulation: Simulation }): ReactNode {
  const [chosen, onChoose] = useState<Lane>();
  const causes = useMemo(() => triggerLanes(simulation), [simulation]);
  const assets = useMemo(() => assetLanes(simulation), [simulation]);
  const runs = chosen?.runs ?? simulation.runs;
  const named = (wanted: SimulatedTrigger["role"]): string =>
    simulation.triggers
      .flatMap(({ role, name, state }) => (role === wanted ? `${name} (${state})` : []))
      .join(", ");

  return (
    <>
      {simulation.triggers.map(
        ({ kind, name, failures }) =>
          failures && (
            <Banner key={`${kind} ${name}`} tone="bad">
              {name} fails {counted(failures.count, "tick")}, the first at{" "}
              {toTheMinute(failures.at)}.
              <Traceback error={failures.error} />
            </Banner>
          ),
      )}
      {simulation.notices.map((notice) => (
        <Banner key={notice} tone="warning">
          {notice}
        </Banner>
      ))}
      {named("unforeseen") && (
        <Banner tone="none">
          A sensor with a function of its own cannot be foreseen: {named("unforeseen")}.
        </Banner>
      )}
      <div className="sections simulated">
        {causes.length > 0 && <Timeline {...{ simulation, causes, assets, chosen, onChoose }} />}
        {named("left-out") && <p className="muted">Left out: {named("left-out")}.</p>}
        {simulation.triggers.length === 0 && (
          <p className="muted">There are no schedules, sensors or automation conditions.</p>
        )}
        {simulation.runs.length > 0 && (
          <Section
            title="Runs"
            note={
              chosen && (
                <>
                  Only {chosen.title}. <Link onPress={() => onChoose(undefined)}>Show all</Link>
                </>
              )
            }
          >
            <RunList key={chosen?.id} runs={runs} />
          </Section>
        )}
      </div>
    </>
  );
}

function RunList({ runs }: { runs: PretendRun[] }): ReactNode {
  const [count, setCount] = useState(runsAtATime);
  return (
    <>
      <ol className="pretend-runs">
        {runs.slice(0, count).map((run, position) => (
          <li key={position}>
            <time>{toTheMinute(run.at)}</time>{" "}
            <span className="muted">{describeCause(run.cause)}</span>{" "}
            <span>
              {describePretendRun(run)} <span data-tone="bad">{describeFailure(run)}</span>
            </span>
          </li>
        ))}
      </ol>
      {runs.length > count && (
        <Link onPress={() => setCount(count * 4)}>{counted(runs.length - count, "more run")}</Link>
      )}
    </>
  );
}
