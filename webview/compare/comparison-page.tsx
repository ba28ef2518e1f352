/** What a run did to the data of its assets. */
import { useState, type ReactNode } from "react";
import {
  describeEnding,
  describeValue,
  differs,
  valueName,
} from "../../common/model/comparison-words.ts";
import {
  isCompared,
  type Comparison,
  type ValueComparison,
} from "../../common/model/comparison.ts";
import { counted } from "../../common/model/counted.ts";
import { formatAge } from "../../common/model/duration.ts";
import type { ComparisonPage as Address } from "../../common/protocol/comparisons.ts";
import { extension } from "../extension-link/connection.ts";
import { CompareButton } from "../parts/compare-button.tsx";
import { RunLink } from "../parts/link.tsx";
import { Banner, Failure, Placeholder } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { useNow } from "../parts/use-now.ts";
import { Icon } from "../toolkit.tsx";
import { TableView } from "./table-view.tsx";
import { TextView } from "./text-view.tsx";
import { useAnswer } from "./reading.ts";

export function ComparisonPage({
  root,
  id,
  run,
  canRun,
}: Address & { canRun: boolean }): ReactNode {
  const answer = useAnswer([id], () => extension.comparison({ root, id }));
  if (answer.isSuccess) return <Compared comparison={answer.data} canRun={canRun} />;
  if (answer.isError) {
    const onRetry = (): void => void answer.refetch();
    return (
      <Failure title="There is no comparison" message={answer.error.message} {...{ onRetry }} />
    );
  }
  return (
    <Placeholder icon="loading" title="Materializing, and then comparing…">
      <RunLink {...{ root, run }}>Show the run</RunLink>
    </Placeholder>
  );
}

function Compared({ comparison, canRun }: { comparison: Comparison; canRun: boolean }): ReactNode {
  const { id, spec, run, values, at } = comparison;
  const { root } = spec.location;
  const [place, setPlace] = useState(() => Math.max(0, values.findIndex(differs)));
  // The user's choices of key, which the list above the table follows too.
  const [rekeyed, setRekeyed] = useState<Record<number, ValueComparison>>({});
  const shown = values.map((value, each) => rekeyed[each] ?? value);
  const value = shown[place];
  const age = formatAge(at, useNow(20_000));
  const ending = describeEnding(comparison);
  const isSingle = values.length === 1 && value;
  const title = `${shown.filter(differs).length} of ${counted(values.length, "value")} changed`;

  return (
    <main className="page comparison">
      <PageHead
        icon={<Icon name="diff" />}
        title={isSingle ? valueName(value) : title}
        note={
          <>
            Before and after{" "}
            <RunLink root={root} run={run.id}>
              the run
            </RunLink>
            , {age}
          </>
        }
      >
        {canRun && <CompareButton spec={spec} />}
      </PageHead>
      {ending && <Banner tone="bad">{ending}</Banner>}
      {values.length > 1 && <ValueList values={shown} chosen={place} onChoose={setPlace} />}
      {value?.kind === "table" && (
        <TableView
          key={place}
          address={{ root, id, place }}
          table={value}
          onRekeyed={(next) => setRekeyed((earlier) => ({ ...earlier, [place]: next }))}
        />
      )}
      {value?.kind === "text" && <TextView text={value} />}
      {value?.kind === "not-built" && (
        <Placeholder icon="circle-slash" title={`The run did not build ${valueName(value)}`} />
      )}
      {value?.kind === "not-compared" && (
        <Placeholder icon="warning" tone="warning" title={`${valueName(value)} was not compared`}>
          <p>{value.reason}</p>
        </Placeholder>
      )}
      {!value && <Placeholder icon="circle-slash" title="The run builds no asset" />}
    </main>
  );
}

function ValueList(props: {
  values: ValueComparison[];
  chosen: number;
  onChoose: (place: number) => void;
}): ReactNode {
  return (
    <nav className="compared-values" aria-label="Compared values">
      {props.values.map((value, place) => (
        <button
          key={place}
          type="button"
          aria-current={place === props.chosen}
          onClick={() => props.onChoose(place)}
        >
          {markOf(value)}
          <span>{valueName(value)}</span>
          <span className={differs(value) ? undefined : "muted"}>{describeValue(value)}</span>
        </button>
      ))}
    </nav>
  );
}

function markOf(value: ValueComparison): ReactNode {
  if (value.kind === "not-compared") return <Icon name="warning" tone="warning" />;
  if (!isCompared(value)) return <Icon name="circle-slash" tone="none" />;
  if (value.isFirst) return <Icon name="diff-added" tone="good" />;
  return differs(value) ? (
    <Icon name="diff-modified" tone="busy" />
  ) : (
    <Icon name="check" tone="none" />
  );
}
