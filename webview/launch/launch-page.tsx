/** The launch form: what to run, for which partition, and with what config. */
import { useCallback, useState, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import type { PartitionChoice, RunSpec, Selection } from "../../common/model/run.ts";
import { valueOf, type Answer } from "../host/answer.ts";
import { host } from "../host/connection.ts";
import { useAnswer } from "../host/use-answer.ts";
import { Failure, Loading } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { PartitionField } from "../parts/partition-field.tsx";
import { Icon } from "../toolkit.tsx";
import { ConfigEditor } from "./config-editor.tsx";

export function LaunchPage({ spec }: { spec: RunSpec }): ReactNode {
  const { location, selection } = spec;

  const [answer, askAgain] = useAnswer(
    useCallback(() => valueOf(host.partitionKeys({ location, selection })), [location, selection]),
  );
  const keys = useLastValue(answer);
  return keys ? <Launch {...{ spec, keys }} /> : <NoForm answer={answer} onRetry={askAgain} />;
}

function Launch({ spec, keys }: { spec: RunSpec; keys: string[] }): ReactNode {
  const { location, selection } = spec;
  const range = spec.partition?.kind === "range" ? spec.partition : undefined;
  const [typed, setTyped] = useState(
    spec.partition?.kind === "key" ? spec.partition.key : (keys.at(-1) ?? ""),
  );
  const [chosen, setChosen] = useState(typed);
  const key = keys.includes(chosen) ? chosen : keys.at(-1);

  const [answer, askAgain] = useAnswer(
    useCallback(() => {
      const partition = range ?? choiceOf(key);
      return valueOf(host.launchForm({ location, selection, partition }));
    }, [location, selection, range, key]),
  );
  const form = useLastValue(answer);

  function obstacle(): string | undefined {
    if (!range && key !== undefined && typed !== key) return `There is no partition "${typed}".`;
    if (answer.state === "ready") return undefined;
    return answer.state === "failed" ? answer.message : "Loading…";
  }

  return (
    <main className="page">
      <PageHead icon={<Icon name="rocket" />} title={titleOf(selection)}>
        {range && `${range.from}…${range.to}`}
        {!range && keys.length > 0 && (
          <PartitionField
            keys={keys}
            value={typed}
            onChange={(text) => {
              setTyped(text);
              if (keys.includes(text)) setChosen(text);
            }}
          />
        )}
      </PageHead>
      {form ? (
        <ConfigEditor
          spec={{ ...spec, partition: range ?? choiceOf(key) }}
          form={form}
          obstacle={obstacle()}
        />
      ) : (
        <NoForm answer={answer} onRetry={askAgain} />
      )}
    </main>
  );
}

function NoForm({ answer, onRetry }: { answer: Answer<unknown>; onRetry: () => void }): ReactNode {
  if (answer.state !== "failed") return <Loading>Loading the config schema…</Loading>;
  return <Failure title="The form could not be made" message={answer.message} onRetry={onRetry} />;
}

/** Keeps what was typed on show while the form is asked for again, or for another partition. */
function useLastValue<Value>(answer: Answer<Value>): Value | undefined {
  const [last, setLast] = useState<Value>();
  if (answer.state === "ready" && answer.value !== last) setLast(answer.value);
  return last;
}

function choiceOf(key: string | undefined): PartitionChoice | undefined {
  return key === undefined ? undefined : { kind: "key", key };
}

function titleOf(selection: Selection): string {
  switch (selection.kind) {
    case "assets":
      return selection.keys.length > 3
        ? counted(selection.keys.length, "asset")
        : selection.keys.join(", ");
    case "checks":
      return selection.checks.map(({ name }) => name).join(", ");
    case "query":
      return selection.query;
    case "job":
      return selection.name ?? "Job";
  }
}
