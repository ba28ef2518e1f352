/** A lane for each cause and each asset, with a mark for each pretend run. */
import { useState, type CSSProperties, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import { describePretendRun, toTheMinute } from "../../common/model/simulation-words.ts";
import type { PretendRun, Simulation } from "../../common/model/simulation.ts";
import { Link } from "../parts/link.tsx";
import { useSize } from "../parts/use-size.ts";
import { axisMarks, toneOf, type Lane } from "./lanes.ts";

const pixelsForALabel = 64;
const lanesAtATime = 30;

const dayFormat = new Intl.DateTimeFormat(undefined, { weekday: "short", day: "numeric" });
const dateFormat = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const weekMs = 7 * 86_400_000;

interface Drawing {
  simulation: Simulation;
  chosen: Lane | undefined;
  onChoose: (lane: Lane | undefined) => void;
}

export function Timeline(props: Drawing & { causes: Lane[]; assets: Lane[] }): ReactNode {
  const { causes, assets, ...drawing } = props;
  const { from, until } = props.simulation;
  const [axis, setAxis] = useState<Element | null>(null);
  const { width } = useSize(axis);
  const [count, setCount] = useState(lanesAtATime);
  const marks = axisMarks(from, until, Math.max(2, width / pixelsForALabel));
  const share = (time: number): number => (time - from) / (until - from);
  const place = (time: number): CSSProperties => ({ left: `${share(time) * 100}%` });
  const rules = marks.map((time) => <i key={time} style={place(time)} />);
  const row = (lane: Lane): ReactNode => (
    <LaneRow key={lane.id} {...drawing} {...{ lane, rules, share, width }} />
  );
  const days = until - from > weekMs ? dateFormat : dayFormat;

  return (
    <div className="future" role="group" aria-label="Timeline">
      <div className="future-axis" aria-hidden>
        <div ref={setAxis}>
          {marks.map((time) => {
            const clock = toTheMinute(time).slice(-5);
            return (
              <span key={time} style={place(time)}>
                {clock === "00:00" ? <b>{days.format(time)}</b> : clock}
              </span>
            );
          })}
        </div>
      </div>
      {causes.map(row)}
      {assets.length > 0 && <h2>Assets</h2>}
      {assets.slice(0, count).map(row)}
      {assets.length > count && (
        <Link onPress={() => setCount(count * 4)}>
          {counted(assets.length - count, "more asset")}
        </Link>
      )}
    </div>
  );
}

function LaneRow(
  props: Drawing & { lane: Lane; rules: ReactNode; share: (time: number) => number; width: number },
): ReactNode {
  const { lane, share } = props;
  const isChosen = props.chosen?.id === lane.id;
  const count = counted(lane.runs.length, "run");
  // Runs that would cover each other are drawn as one.
  const spots = Map.groupBy(
    lane.runs,
    (run) => `${Math.round(share(run.at) * props.width)} ${toneOf(run, lane.asset)}`,
  );
  const mark = (spot: string, [run, ...others]: PretendRun[]): ReactNode =>
    run && (
      <span
        key={spot}
        data-tone={toneOf(run, lane.asset)}
        title={`${toTheMinute(run.at)}  ${describePretendRun(run)}${others.length > 0 ? `, and ${counted(others.length, "more run")}` : ""}`}
        style={{
          left: `${share(run.at) * 100}%`,
          width: `${(Math.min(1, share((others.at(-1) ?? run).endsAt)) - share(run.at)) * 100}%`,
        }}
      />
    );
  return (
    <button
      type="button"
      className="future-lane"
      aria-label={`${lane.title}: ${[count, lane.note].filter(Boolean).join(", ")}`}
      aria-pressed={isChosen}
      onClick={() => props.onChoose(isChosen ? undefined : lane)}
    >
      <span className="future-name">
        <span title={lane.title}>{lane.title}</span>
        <span className="muted">{lane.runs.length}</span>
        {lane.note && <small className="muted">{lane.note}</small>}
      </span>
      <span className="future-track">
        {props.rules}
        {[...spots].map(([spot, runs]) => mark(spot, runs))}
      </span>
    </button>
  );
}
