/** The step-by-partition matrix of a selection, which is also where backfills start and are watched. */
import { useCallback, useEffect, useState, type ReactNode } from "react";
import { isActive, type BackfillId, type BackfillSummary } from "../../common/model/backfill.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { KeyRange, MatrixSection } from "../../common/model/partitions.ts";
import type { MatrixRequest, PartitionsPage as Page } from "../../common/protocol/partitions.ts";
import { indexAssets, isRunnable, reach } from "../assets/asset-index.ts";
import { host, wasRestored } from "../host/connection.ts";
import { messageOf, valueOf, type Answer } from "../host/use-answer.ts";
import { formatMoment } from "../parts/format.ts";
import { Banner, Failure, Loading, Placeholder } from "../parts/notice.tsx";
import { useSize } from "../parts/use-size.ts";
import { Button, Dropdown, IconButton } from "../toolkit.tsx";
import { BackfillDialog, type Offer } from "./backfill-dialog.tsx";
import { assetsIn, newForm, specOf, type BackfillForm } from "./backfill-form.ts";
import { BackfillProgress } from "./backfill-progress.tsx";
import { CellHistory } from "./cell-history.tsx";
import { SectionView, UnpartitionedView, type Inspected } from "./section-view.tsx";
import { useFollowed } from "./use-followed.ts";

type Docked =
  | { kind: "cell"; cell: Inspected }
  /** `section` is the position of the one that the range is on. */
  | { kind: "backfill"; section: number; form?: BackfillForm };

const narrowWidth = 460;

export function PartitionsPage(props: {
  page: Page;
  graph: Graph | undefined;
  canRun: boolean;
}): ReactNode {
  const { page, canRun } = props;
  const { location } = page;
  const [element, setElement] = useState<HTMLElement | null>(null);
  const { width } = useSize(element);
  const [filter, setFilter] = useState(page.backfill);
  const [started, setStarted] = useState<BackfillId>();
  const [docked, setDocked] = useState<Docked | undefined>(() =>
    page.dialog && !wasRestored() ? { kind: "backfill", section: 0 } : undefined,
  );
  const [loading, load] = useLoading(page, canRun);

  const listed = useFollowed(
    location.root,
    useCallback(() => host.backfills(location), [location]),
    started,
  );
  const backfills = listed.state === "ready" ? listed.value : [];
  const watched =
    backfills.find(({ id }) => id === (filter ?? started)) ?? backfills.find(isActive);
  const request = { location, selection: page.selection, backfill: filter };
  const ask = useCallback(
    () => host.matrix({ location, selection: page.selection, backfill: filter }),
    [location, page.selection, filter],
  );
  const matrix = useFollowed(location.root, ask, loading);
  const sections = matrix.state === "ready" ? matrix.value : undefined;
  const shown = filter && watched ? { ...request, selection: watched.spec.selection } : request;

  const on = docked?.kind === "backfill" ? sections?.[docked.section] : undefined;
  const form =
    docked?.kind === "backfill" && sections && on?.title
      ? (docked.form ?? newForm(shown, sections, on))
      : undefined;
  const chooseRange = (section: number, range: KeyRange): void => {
    const swept = sections?.[section];
    if (!canRun || !sections || !swept) return;
    const base = swept === on && form ? form : newForm(shown, sections, swept);
    setDocked({ kind: "backfill", section, form: { ...base, ...range } });
  };
  const inspect = (cell: Inspected): void => setDocked({ kind: "cell", cell });
  const close = (): void => setDocked(undefined);

  return (
    <div className="page partitions" ref={setElement}>
      <header className="page-head">
        <h1>{filter && watched ? watched.title : titleOf(page)}</h1>
        <div className="toolbar">
          <BackfillFilter
            {...{ backfills, filter }}
            onChange={(id) => {
              setFilter(id);
              close();
            }}
          />
          {canRun && (
            <>
              <Button
                primary
                disabled={!sections?.[0]?.title}
                onPress={() => setDocked({ kind: "backfill", section: 0 })}
              >
                Backfill…
              </Button>
              <IconButton
                icon="refresh"
                label="Load the definitions again"
                disabled={loading?.state === "loading"}
                onPress={load}
              />
            </>
          )}
        </div>
      </header>
      {loading?.state === "failed" && sections && <Banner tone="bad">{loading.message}</Banner>}
      {watched && <BackfillProgress key={watched.id} backfill={watched} canRun={canRun} />}
      <div className="scroller">
        {sections?.length && width > 0 ? (
          <div className="sections">
            {sections.map((section, index) =>
              section.title === undefined ? (
                <UnpartitionedView key="whole" section={section} onInspect={inspect} />
              ) : (
                <SectionView
                  key={`${filter ?? ""} ${index}`}
                  section={section}
                  narrow={width < narrowWidth}
                  range={section === on ? form : undefined}
                  inspected={docked?.kind === "cell" ? docked.cell : undefined}
                  onInspect={inspect}
                  onRange={(range) => chooseRange(index, range)}
                />
              ),
            )}
          </div>
        ) : (
          <NoMatrix {...{ matrix, loading, canRun, load }} />
        )}
      </div>
      {docked?.kind === "cell" && (
        <CellHistory page={shown} cell={docked.cell} canRun={canRun} onClose={close} />
      )}
      {docked?.kind === "backfill" && sections && form && (
        <BackfillDialog
          form={form}
          spec={specOf(shown, form, sections.flatMap(assetsIn).length > 0)}
          keys={on?.keys ?? []}
          offers={offersOf(shown, sections, props.graph)}
          onChange={(changed) => setDocked({ ...docked, form: changed })}
          onStarted={(id) => {
            setStarted(id);
            setFilter(undefined);
            close();
          }}
          onClose={close}
        />
      )}
    </div>
  );
}

function BackfillFilter(props: {
  backfills: BackfillSummary[];
  filter: BackfillId | undefined;
  onChange: (id: BackfillId | undefined) => void;
}): ReactNode {
  if (props.backfills.length === 0) return null;
  const options = props.backfills.map(({ id, title, startedAt }) => ({
    value: id,
    text: `Backfill of ${title}, ${formatMoment(startedAt)}`,
  }));
  return (
    <Dropdown<BackfillId | "all">
      label="Show the runs of"
      value={props.filter ?? "all"}
      options={[{ value: "all", text: "All runs" }, ...options]}
      onChange={(value) =>
        value !== (props.filter ?? "all") && props.onChange(value === "all" ? undefined : value)
      }
    />
  );
}

function NoMatrix(props: {
  matrix: Answer<MatrixSection[] | undefined>;
  loading: Answer<unknown> | undefined;
  canRun: boolean;
  load: () => void;
}): ReactNode {
  const { matrix, loading, load } = props;
  const failed = [matrix, loading].find((answer) => answer?.state === "failed");
  if (failed)
    return (
      <Failure title="The partitions cannot be shown" message={failed.message} onRetry={load} />
    );
  if (matrix.state === "loading" || loading?.state === "loading")
    return <Loading>Asking Dagster for the partitions…</Loading>;
  if (matrix.state === "ready" && matrix.value)
    return <Placeholder icon="calendar" title="Nothing here is partitioned" />;
  return (
    <Placeholder icon="shield" title="Listing partitions imports your code">
      {props.canRun ? (
        <Button primary onPress={load}>
          Load the partitions
        </Button>
      ) : (
        <p>Trust this folder to let its code run.</p>
      )}
    </Placeholder>
  );
}

/** A page that the user asked for loads their code at once. One that a reload brought back waits. */
function useLoading(
  { location }: Page,
  canRun: boolean,
): [Answer<unknown> | undefined, () => void] {
  const [attempt, setAttempt] = useState(canRun && !wasRestored() ? 1 : 0);
  const [ended, setEnded] = useState<{ attempt: number; answer: Answer<unknown> }>();
  useEffect(() => {
    if (attempt === 0) return;
    valueOf(host.refreshPartitions(location)).then(
      (value) => setEnded({ attempt, answer: { state: "ready", value } }),
      (error: unknown) =>
        setEnded({ attempt, answer: { state: "failed", message: messageOf(error) } }),
    );
  }, [location, attempt]);
  const answer = attempt === (ended?.attempt ?? 0) ? ended?.answer : underWay;
  return [answer, () => setAttempt(attempt + 1)];
}

const underWay = { state: "loading" } as const;

function titleOf({ selection }: MatrixRequest): string {
  if (selection?.kind === "job") return selection.name ?? "Partitions";
  return selection?.kind === "assets" && selection.keys.length <= 3
    ? selection.keys.join(", ")
    : "Partitions";
}

/** The page's own assets and, unless it shows a job, the rollups that are built from them. */
function offersOf(
  page: MatrixRequest,
  sections: MatrixSection[],
  graph: Graph | undefined,
): Offer[] {
  const offers = sections.flatMap((section) =>
    assetsIn(section).map((asset) => ({ asset, partitioned: section.title !== undefined })),
  );
  if (!graph || page.selection?.kind !== "assets") return offers;
  const index = indexAssets(graph);
  const rollups = reach(
    index,
    offers.map(({ asset }) => asset),
    "downstream",
    1,
  ).filter((key) => isRunnable(index.get(key)) && !index.get(key)?.asset.partitions);
  return [...offers, ...rollups.map((asset) => ({ asset, partitioned: false }))];
}
