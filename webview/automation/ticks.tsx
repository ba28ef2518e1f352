/** Past ticks, and the result of a test. Both show a tick in the same way. */
import { useCallback, useState, type ReactNode } from "react";
import { writeConfigYaml } from "../../common/model/config/yaml.ts";
import type { Look } from "../../common/model/look.ts";
import { describeRequest, describeTick, describeTime } from "../../common/model/trigger-words.ts";
import {
  hasFailed,
  type RunRequest,
  type Tick,
  type Trigger,
  type TriggerStatus,
} from "../../common/model/trigger.ts";
import { valueOf } from "../host/answer.ts";
import { host } from "../host/connection.ts";
import { useAnswer } from "../host/use-answer.ts";
import { RunLink } from "../parts/link.tsx";
import { Banner } from "../parts/notice.tsx";
import { Traceback } from "../parts/traceback.tsx";
import { formatMoment } from "../plain/format.ts";
import { Icon, IconButton, StateIcon } from "../toolkit.tsx";

const shownTicks = 30;
const shownRequests = 50;

export function TickHistory({ status }: { status: TriggerStatus }): ReactNode {
  // Each status is a new object for the same trigger: a cue to ask again, not a new question.
  const [trigger] = useState<Trigger>(status);
  const ask = useCallback(() => host.ticks({ trigger, limit: shownTicks }), [trigger]);
  const [answer] = useAnswer(ask, { cue: status });
  if (answer.state === "failed") return <Banner tone="bad">{answer.message}</Banner>;
  return (
    <ul className="ticks" aria-label="Ticks">
      {answer.state === "ready" &&
        answer.value.map((tick) => (
          <li key={`${tick.scheduled?.time} ${tick.at}`}>
            <TickView root={trigger.location.root} tick={tick} />
          </li>
        ))}
    </ul>
  );
}

/** Tests once, as it appears. No later redraw may run the user's function again. */
export function TestTick(props: { trigger: Trigger; onClose: () => void }): ReactNode {
  const [trigger] = useState(props.trigger);
  const [answer] = useAnswer(useCallback(() => valueOf(host.testTick(trigger)), [trigger]));
  return (
    <div className="test-tick" role="status" aria-label="Test tick">
      <div className="toolbar">
        <span className="muted">Test tick: nothing is launched or stored.</span>
        <span className="spacer" />
        <IconButton icon="close" label="Close the test" onPress={props.onClose} />
      </div>
      {answer.state === "loading" && <Icon name="loading" />}
      {answer.state === "failed" && <Banner tone="bad">{answer.message}</Banner>}
      {answer.state === "ready" && (
        <TickView root={trigger.location.root} tick={answer.value} test />
      )}
    </div>
  );
}

function TickView(props: { root: string; tick: Tick; test?: boolean }): ReactNode {
  const { root, tick, test } = props;
  const { at, scheduled, count, error, effects, requests, cursor, output } = tick;
  const look = tickLook(tick, test);
  return (
    <div className="tick">
      <StateIcon look={look} />
      <div>
        <p>
          <span className="muted">{scheduled ? describeTime(scheduled) : formatMoment(at)}</span>{" "}
          {error ? "failed" : look.words}
          {count > 1 && <span className="muted"> ({count} times)</span>}
        </p>
        {error && <Traceback error={error} />}
        {effects.length > 0 && <p>{effects.join(", ")}</p>}
        {requests.slice(0, shownRequests).map((request, position) => (
          <RequestView key={position} {...{ root, request, test }} />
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

function RequestView(props: { root: string; request: RunRequest; test?: boolean }): ReactNode {
  const { root, request, test } = props;
  const { run, cause, config } = request;
  return (
    <div>
      <RunLink root={root} run={run}>
        {describeRequest(request)}
      </RunLink>
      {cause && <pre className="traceback-message">{cause}</pre>}
      {test && Object.keys(config).length > 0 && <pre>{writeConfigYaml(config)}</pre>}
    </div>
  );
}

function tickLook(tick: Tick, test?: boolean): Look {
  const words = describeTick(tick, { test });
  if (hasFailed(tick)) return { tone: "bad", icon: "error", words };
  if (tick.requests.length + tick.effects.length > 0)
    return { tone: "good", icon: "play-circle", words };
  return { tone: "none", icon: "debug-step-over", words };
}
