/** One run: its outcome and cause, then its steps, then its log. */
import { useMemo, useState, type ReactNode } from "react";
import { runAppearance } from "../../common/model/appearance.ts";
import { formatDuration } from "../../common/model/duration.ts";
import { isOver, type RunDetails, type RunId, type RunSpec } from "../../common/model/run.ts";
import { opName } from "../../common/model/step.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import { invoke } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import { Failure, Loading, Placeholder } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { useNow } from "../parts/use-now.ts";
import { formatMoment } from "../plain/format.ts";
import { toggled } from "../plain/toggled.ts";
import { Badge, Button, IconButton, StateIcon, Tabs } from "../toolkit.tsx";
import { Causes } from "./causes.tsx";
import { LogView, usualFilters } from "./log-view.tsx";
import { Reasons } from "./reasons.tsx";
import { RunFacts } from "./run-facts.tsx";
import { stepNames, stepRows } from "./step-rows.ts";
import { Timeline } from "./timeline.tsx";
import { useRun, type RunRecord } from "./use-run.ts";

export function RunPage({
  root,
  run,
  canRun,
}: {
  root: string;
  run: RunId;
  canRun: boolean;
}): ReactNode {
  const record = useRun(root, run);
  if (record.isPending) return <Loading>Reading the run…</Loading>;
  if (record.isError) {
    return (
      <Failure
        title="This run could not be read"
        message={record.error.message}
        onRetry={() => void record.refetch()}
      />
    );
  }
  const { details } = record.data;
  if (details) return <Run {...record.data} {...{ details, root, canRun }} />;
  return (
    <Placeholder icon="question" title="This run is not in the history">
      <p>
        The project may have moved to another Dagster instance. Its current runs are listed under
        Runs.
      </p>
    </Placeholder>
  );
}

const tabs = ["Log", "Why each ran", "Config and tags"] as const;

function Run(props: RunRecord & { details: RunDetails; root: string; canRun: boolean }): ReactNode {
  const { details, failedChecks, root, canRun } = props;
  const { summary, steps, resumable, rerun } = details;
  const run = summary.id;
  const over = isOver(summary.state);
  const now = useNow(over ? undefined : 200);
  const period = {
    from: summary.startedAt,
    to: summary.endedAt ?? Math.max(now, summary.startedAt),
  };
  const [tab, setTab] = useState<(typeof tabs)[number]>("Log");
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const [selected, setSelected] = useState<string>();
  const rows = useMemo(
    () => stepRows(steps, unfolded, new Set(failedChecks.map(({ step }) => step))),
    [steps, unfolded, failedChecks],
  );
  const nameOf = useMemo(() => stepNames(steps), [steps]);
  // It comes from the steps, and not from the rows, so that a fold does not change the log.
  const scope = useMemo(() => {
    const keys = steps.flatMap(({ key }) =>
      key === selected || opName(key) === selected ? key : [],
    );
    const [first] = keys;
    if (selected === undefined || first === undefined) return undefined;
    return { name: first === selected ? nameOf(first) : selected, steps: new Set(keys) };
  }, [steps, selected, nameOf]);
  const [filters, setFilters] = useState(usualFilters);
  const appearance = runAppearance(summary);
  const again = (from: ReexecuteFrom, debug?: boolean): void =>
    void extension.reexecute({ root, run, from, debug });

  return (
    <main className="page">
      <PageHead
        icon={<StateIcon appearance={appearance} />}
        title={summary.title}
        note={
          <>
            {summary.partition !== undefined && <Badge>{summary.partition}</Badge>}
            <span role="status" aria-label="Outcome">
              {appearance.words}
            </span>{" "}
            · {formatDuration(period.to - period.from)} · {formatMoment(summary.startedAt)}
          </>
        }
      >
        {!over && (
          <Button
            icon="debug-stop"
            disabled={summary.state === "canceling"}
            onPress={() => void extension.cancel({ root, run })}
          >
            Cancel
          </Button>
        )}
        {over && canRun && <AgainButtons details={details} onAgain={again} />}
      </PageHead>
      <Causes {...{ details, failedChecks, nameOf }} />
      <Timeline
        {...{ rows, period, selected, unfolded }}
        importTime={details.importTime}
        onSelect={(id) => setSelected(id === selected ? undefined : id)}
        onToggle={(id) => setUnfolded(toggled(unfolded, id))}
        onRunFrom={
          over && canRun && resumable ? (step) => again({ kind: "step", step }) : undefined
        }
      />
      <Tabs
        label="About the run"
        names={tabs.filter((name) => rerun ?? name !== "Why each ran")}
        value={tab}
        onChange={setTab}
      >
        {tab === "Log" ? (
          <LogView
            lines={props.lines}
            nameOf={nameOf}
            running={!over}
            {...{ scope, filters }}
            onFilter={setFilters}
            onClearScope={() => setSelected(undefined)}
          />
        ) : tab === "Why each ran" && rerun ? (
          <Reasons plan={rerun} steps={steps} />
        ) : (
          <RunFacts root={root} details={details} />
        )}
      </Tabs>
    </main>
  );
}

function AgainButtons(props: {
  details: RunDetails;
  onAgain: (from: ReexecuteFrom, debug?: boolean) => void;
}): ReactNode {
  const { details, onAgain } = props;
  const retriable = details.resumable && details.summary.state !== "succeeded";
  return (
    <>
      {retriable && (
        <Button primary icon="debug-rerun" onPress={() => onAgain({ kind: "failure" })}>
          Retry failed
        </Button>
      )}
      <Button icon="play" onPress={() => onAgain({ kind: "start" })}>
        Run again
      </Button>
      <Button
        icon="debug-alt"
        onPress={() => onAgain({ kind: retriable ? "failure" : "start" }, true)}
      >
        Debug
      </Button>
      <IconButton
        icon="settings"
        label="Run again with other config…"
        onPress={() => invoke("daglens.launchForm", editableSpec(details))}
      />
    </>
  );
}

/** The form reads no files, so it gets what they held. */
function editableSpec({ spec, config }: RunDetails): RunSpec {
  return spec.configFiles ? { ...spec, configFiles: undefined, config } : spec;
}
