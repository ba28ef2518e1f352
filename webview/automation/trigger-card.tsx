/** One schedule or sensor: its switch, when it ticks, and how its ticks went. */
import { useCallback, useState, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import { describeCron, upcomingTimes } from "../../common/model/cron.ts";
import { formatAge } from "../../common/model/duration.ts";
import * as words from "../../common/model/trigger-words.ts";
import type { Trigger, TriggerStatus } from "../../common/model/trigger.ts";
import type { MissedChoice } from "../../common/protocol/automation.ts";
import { invoke, openSource } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import { Facts } from "../parts/facts.tsx";
import { Link, Links } from "../parts/link.tsx";
import { Banner } from "../parts/notice.tsx";
import { useNow } from "../parts/use-now.ts";
import { Badge, Button, Icon } from "../toolkit.tsx";
import { Coverage, Reset } from "./conditions.tsx";
import { Cursor } from "./cursor.tsx";
import type { Entry } from "./entries.ts";
import { TestTick, TickHistory } from "./ticks.tsx";

const shownTimes = 3;

export function TriggerCard(props: {
  entry: Entry;
  canRun: boolean;
  showLocation: boolean;
  /** What the page was opened to show. */
  request?: "ticks" | "test";
}): ReactNode {
  const { entry, canRun, request } = props;
  const { trigger, definition, status } = entry;
  const [tests, setTests] = useState(request === "test" ? 1 : 0);
  const [showsTicks, setShowsTicks] = useState(request === "ticks");
  const reveal = useCallback(
    (card: HTMLElement | null) => card?.scrollIntoView({ block: "nearest" }),
    [],
  );
  const state = status?.state ?? "off";
  return (
    <li className="trigger" aria-label={`${trigger.name}: ${state}`} ref={request && reveal}>
      <div className="toolbar">
        <Switch {...{ trigger, canRun }} on={state !== "off"} />
        <h3>
          {definition?.span ? (
            <Link onPress={() => openSource(definition.span)}>{trigger.name}</Link>
          ) : (
            trigger.name
          )}
        </h3>
        <span className="muted">{state}</span>
        {props.showLocation && <Badge>{trigger.location.name}</Badge>}
        {!definition && <Badge>not in the source</Badge>}
        <span className="spacer" />
        <Button icon="beaker" disabled={!canRun} onPress={() => setTests(tests + 1)}>
          Test tick
        </Button>
      </div>
      {definition?.description && <p className="muted">{definition.description}</p>}
      <TriggerFacts {...{ entry, canRun }} />
      {status && status.missed.length > 0 && <MissedOffer status={status} />}
      {tests > 0 && <TestTick key={tests} trigger={trigger} onClose={() => setTests(0)} />}
      {status?.lastTick && (
        <details open={showsTicks} onToggle={(event) => setShowsTicks(event.currentTarget.open)}>
          <summary>Tick history</summary>
          {showsTicks && <TickHistory status={status} />}
        </details>
      )}
    </li>
  );
}

/** It shows the runner's state, and is busy from a click until the runner has answered. */
function Switch(props: { trigger: Trigger; on: boolean; canRun: boolean }): ReactNode {
  const { trigger, on } = props;
  const [busy, setBusy] = useState(false);
  const flip = (): void => {
    setBusy(true);
    const command = on ? "daglens.stopTrigger" : "daglens.startTrigger";
    void extension.invoke({ command, argument: trigger }).finally(() => setBusy(false));
  };
  return (
    <button
      type="button"
      role="switch"
      className="switch"
      aria-label={trigger.name}
      aria-checked={on}
      aria-busy={busy}
      disabled={!props.canRun}
      onClick={busy ? undefined : flip}
    />
  );
}

function TriggerFacts({ entry, canRun }: { entry: Entry; canRun: boolean }): ReactNode {
  const { trigger, definition, status } = entry;
  const { location } = trigger;
  const now = useNow(10_000);
  const schedule = definition && "cron" in definition ? definition : undefined;
  const sensor = definition && "jobs" in definition ? definition : undefined;
  const cron = schedule?.cron.length ? schedule.cron : status?.timetable?.cron;
  const interval = status?.intervalSeconds;
  const times = upcomingTimes(schedule, status, now).slice(0, shownTimes);
  const jobs = (sensor?.jobs ?? [schedule?.job ?? []].flat())
    // Dagster names the jobs that it makes up with two underscores.
    .filter((job) => !job.startsWith("__"));
  const last = status?.lastTick;
  return (
    <Facts
      facts={[
        [
          "When",
          cron ? describeCron(cron) : interval !== undefined && words.describeInterval(interval),
        ],
        ["Next", times.map(words.describeTime).join("\n")],
        [
          "Covers",
          sensor?.forConditions && <Coverage location={location} covers={sensor.covers} />,
        ],
        [
          "Runs",
          jobs.length > 0 && (
            <Links names={jobs} onPress={(job) => invoke("daglens.showJob", { location, job })} />
          ),
        ],
        [
          "Last tick",
          last && (
            <>
              {last.failed && <Icon name="error" tone="bad" />}
              {last.outcome}
              <span className="muted"> · {formatAge(last.at, now)}</span>
            </>
          ),
        ],
        [
          "Waiting",
          status?.waitingRuns && (
            <>
              {counted(status.waitingRuns, "run")}
              {status.state === "off" && ", kept for when it is on again"}{" "}
              <Link onPress={() => invoke("daglens.discardRequests", trigger)}>Discard</Link>
            </>
          ),
        ],
        [
          "Cursor",
          status?.forConditions
            ? canRun && last && <Reset trigger={trigger} />
            : status?.cursor !== undefined && (
                <Cursor {...{ trigger, canRun }} cursor={status.cursor} />
              ),
        ],
      ]}
    />
  );
}

function MissedOffer({ status }: { status: TriggerStatus }): ReactNode {
  const { missed, timetable } = status;
  const ends = [...new Set([missed[0], missed.at(-1)])].map((time = 0) =>
    words.describeTime({ time, timezone: timetable?.timezone ?? "UTC" }),
  );
  const choice = (text: string, run: MissedChoice): ReactNode => (
    <Button onPress={() => invoke("daglens.settleMissed", { trigger: status, run })}>{text}</Button>
  );
  return (
    <Banner tone="warning">
      <p>
        It has {words.describeMissed(missed)}: {ends.join(" to ")}.
      </p>
      <div className="toolbar">
        {missed.length > 1 && choice("Run the latest", "latest")}
        {choice(missed.length > 1 ? "Run all, oldest first" : "Run it", "all")}
        {choice("Skip", "none")}
      </div>
    </Banner>
  );
}
