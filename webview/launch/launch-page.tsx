/** The launch form: what to run, for which partition, and with what config. */
import { useState, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import type { PartitionChoice, RunSpec, Selection } from "../../common/model/run.ts";
import { extension } from "../extension-link/connection.ts";
import { useCodeQuery, type CodeQuery } from "../extension-link/queries.ts";
import { Banner, Failure, Loading } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { PartitionField } from "../parts/partition-field.tsx";
import { Button, Icon } from "../toolkit.tsx";
import { ConfigEditor } from "./config-editor.tsx";
import { useCodeEdits } from "./use-code-edits.ts";

interface Request {
  /** A new object each time that the form is asked for. */
  spec: RunSpec;
  lastPartition?: PartitionChoice;
}

export function LaunchPage(request: Request): ReactNode {
  const { location, selection } = request.spec;
  const query = useCodeQuery([location, selection], () =>
    extension.partitionKeys({ location, selection }),
  );
  const keys = useLastValue(query.data);
  return keys ? <Launch {...request} keys={keys} /> : <NoForm query={query} />;
}

function Launch({ spec, lastPartition, keys }: Request & { keys: string[] }): ReactNode {
  const { location, selection } = spec;
  const [own, setOwn] = useState<{ typed: string; chosen: string | undefined }>();
  const [asked, setAsked] = useState(spec);
  if (asked !== spec) {
    setAsked(spec);
    if (spec.partition) setOwn(undefined);
  }
  const given = spec.partition ?? lastPartition;
  const range = given?.kind === "range" ? given : undefined;
  const typed = own?.typed ?? (given?.kind === "key" ? given.key : (keys.at(-1) ?? ""));
  const key = [typed, own?.chosen].find((each) => each && keys.includes(each)) ?? keys.at(-1);

  const partition = range ?? choiceOf(key);
  const query = useCodeQuery([location, selection, partition], () =>
    extension.launchForm({ location, selection, partition }),
  );
  const form = useLastValue(query.data);

  const code = useCodeEdits(spec);

  function obstacle(): string | undefined {
    if (!range && key !== undefined && typed !== key) return `There is no partition "${typed}".`;
    if (query.isError) return "The form could not be brought up to date.";
    return query.isSuccess ? undefined : "Loading…";
  }

  return (
    <main className="page page-column" onClickCapture={code.catchUp} onInputCapture={code.catchUp}>
      <PageHead icon={<Icon name="rocket" />} title={titleOf(selection)}>
        {range && `${range.from}…${range.to}`}
        {!range && keys.length > 0 && (
          <PartitionField
            keys={keys}
            value={typed}
            onChange={(text) => setOwn({ typed: text, chosen: key })}
          />
        )}
      </PageHead>
      {form ? (
        <ConfigEditor {...{ spec, partition, form }} obstacle={obstacle()}>
          {code.isEdited && (
            <Banner tone="stale" action={<Button onPress={code.catchUp}>Update the form</Button>}>
              Your code has been edited.
            </Banner>
          )}
          {!code.isEdited && query.isError && (
            <Banner tone="bad" action={<Button onPress={query.reload}>Try again</Button>}>
              {query.error.message}
            </Banner>
          )}
        </ConfigEditor>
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
