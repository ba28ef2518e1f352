/** The launch form: what to run, for which partition, and with what config. */
import { useState, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import type { PartitionChoice, RunSpec, Selection } from "../../common/model/run.ts";
import { extension } from "../extension-link/connection.ts";
import { useCodeQuery, type CodeQuery } from "../extension-link/queries.ts";
import { Failure, Loading } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { PartitionField } from "../parts/partition-field.tsx";
import { Icon } from "../toolkit.tsx";
import { ConfigEditor } from "./config-editor.tsx";

export function LaunchPage({ spec }: { spec: RunSpec }): ReactNode {
  const { location, selection } = spec;

  const keys = useCodeQuery([location, selection], () =>
    extension.partitionKeys({ location, selection }),
  );
  return keys.data ? <Launch spec={spec} keys={keys.data} /> : <NoForm query={keys} />;
}

function Launch({ spec, keys }: { spec: RunSpec; keys: string[] }): ReactNode {
  const { location, selection } = spec;
  const range = spec.partition?.kind === "range" ? spec.partition : undefined;
  const [typed, setTyped] = useState(
    spec.partition?.kind === "key" ? spec.partition.key : (keys.at(-1) ?? ""),
  );
  const [chosen, setChosen] = useState(typed);
  const key = keys.includes(chosen) ? chosen : keys.at(-1);

  const partition = range ?? choiceOf(key);
  const query = useCodeQuery([location, selection, partition], () =>
    extension.launchForm({ location, selection, partition }),
  );
  const form = useLastValue(query.data);

  function obstacle(): string | undefined {
    if (!range && key !== undefined && typed !== key) return `There is no partition "${typed}".`;
    return query.isSuccess ? undefined : (query.error?.message ?? "Loading…");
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
        <ConfigEditor spec={{ ...spec, partition }} form={form} obstacle={obstacle()} />
      ) : (
        <NoForm query={query} />
      )}
    </main>
  );
}

function NoForm({ query: { error, reload } }: { query: CodeQuery<unknown> }): ReactNode {
  if (!error) return <Loading>Loading the config schema…</Loading>;
  return <Failure title="The form could not be made" message={error.message} onRetry={reload} />;
}

/** Keeps what was typed on show while the form is asked for again, or for another partition. */
function useLastValue<Value>(value: Value | undefined): Value | undefined {
  const [last, setLast] = useState<Value>();
  if (value !== undefined && value !== last) setLast(value);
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
