/** Past ticks, and the result of a test. Both show a tick in the same way. */
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Appearance } from "../../common/model/appearance.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { writeConfigYaml } from "../../common/model/config/yaml.ts";
import { counted } from "../../common/model/counted.ts";
import { describeRequest, describeTick, describeTime } from "../../common/model/trigger-words.ts";
import {
  hasFailed,
  triggerId,
  type RunRequest,
  type Tick,
  type Trigger,
  type TriggerStatus,
} from "../../common/model/trigger.ts";
import { invoke } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import { useCodeQuery } from "../extension-link/queries.ts";
import { Link, RunLink } from "../parts/link.tsx";
import { Banner } from "../parts/notice.tsx";
import { Traceback } from "../parts/traceback.tsx";
import { useFocusReturn } from "../parts/use-focus-return.ts";
import { formatMoment } from "../plain/format.ts";
import { Icon, IconButton, StateIcon } from "../toolkit.tsx";

const shownTicks = 30;
const shownRequests = 50;

export function TickHistory({ status }: { status: TriggerStatus }): ReactNode {
  const ticks = useQuery({
    queryKey: ["ticks", triggerId(status)],
    queryFn: () => extension.ticks({ trigger: status, limit: shownTicks }),
  });
  if (ticks.isError) return <Banner tone="bad">{ticks.error.message}</Banner>;
  return (
    <ul className="ticks" aria-label="Ticks">
      {ticks.isSuccess &&
        ticks.data.map((tick) => (
          <li key={`${tick.scheduled?.time} ${tick.at}`}>
            <TickView location={status.location} tick={tick} />
          </li>
        ))}
    </ul>
  );
}

/** Tests once, as it appears. No later redraw may run the user's function again. */
export function TestTick(props: { trigger: Trigger; onClose: () => void }): ReactNode {
  const { trigger } = props;
  useFocusReturn();
  const test = useCodeQuery([triggerId(trigger)], () => extension.testTick(trigger));
  return (
    <div className="test-tick" role="status" aria-label="Test tick">
      <div className="toolbar">
        <span className="muted spacer">Test tick: nothing is launched or stored.</span>
        <IconButton icon="close" label="Close the test" onPress={props.onClose} />
      </div>
      {test.isPending && <Icon name="loading" />}
      {test.isError && <Banner tone="bad">{test.error.message}</Banner>}
      {test.isSuccess && <TickView location={trigger.location} tick={test.data} test />}
    </div>
  );
}

function TickView(props: { location: CodeLocation; tick: Tick; test?: boolean }): ReactNode {
  const { location, tick, test } = props;
  const { at, scheduled, count, error, effects, requests, cursor, output } = tick;
  const appearance = tickAppearance(tick, test);
  return (
    <div className="tick">
      <StateIcon appearance={appearance} />
      <div>
        <p>
          <span className="muted">{scheduled ? describeTime(scheduled) : formatMoment(at)}</span>{" "}
          {error ? "failed" : appearance.words}
          {count > 1 && <span className="muted"> ({count} times)</span>}
        </p>
        {error && <Traceback error={error} />}
        {effects.length > 0 && <p>{effects.join(", ")}</p>}
        {requests.slice(0, shownRequests).map((request, position) => (
          <RequestView key={position} {...{ location, request, test }} />
        ))}
        {requests.length > shownRequests && (
          <p className="muted">and {requests.length - shownRequests} more</p>
        )}
        {test && cursor !== undefined && (
          <p>
            <span className="muted">cursor</span> <code>{cursor}</code>
          </p>
        )}
        {output && (
          <details open={test}>
            <summary>Output</summary>
            <pre>{output}</pre>
          </details>
        )}
      </div>
    </div>
  );
}

function RequestView(props: {
  location: CodeLocation;
  request: RunRequest;
  test?: boolean;
}): ReactNode {
  const { location, request, test } = props;
  const { run, backfill, cells, cause, config } = request;
  const partitions = new Set(cells?.flatMap((each) => each.partitions));
  return (
    <div>
      {backfill === undefined ? (
        <RunLink root={location.root} run={run}>
          {describeRequest(request)}
        </RunLink>
      ) : (
        <Link
          title="Show the backfill"
          onPress={() => invoke("daglens.showPartitions", { location, backfill })}
        >
          {describeRequest(request)}
        </Link>
      )}
      {cells && <span className="muted"> {counted(partitions.size, "partition")}</span>}
      {cause && <pre className="traceback-message">{cause}</pre>}
      {test && Object.keys(config).length > 0 && <pre>{writeConfigYaml(config)}</pre>}
    </div>
  );
}

function tickAppearance(tick: Tick, test?: boolean): Appearance {
  const words = describeTick(tick, { test });
  if (hasFailed(tick)) return { tone: "bad", icon: "error", words };
  if (tick.requests.length + tick.effects.length > 0)
    return { tone: "good", icon: "play-circle", words };
  return { tone: "none", icon: "debug-step-over", words };
}
