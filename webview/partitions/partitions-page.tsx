/** The step-by-partition matrix of a selection, which is also where backfills start and are watched. */
import { useState, type ReactNode } from "react";
import { isActive, type BackfillId, type BackfillSummary } from "../../common/model/backfill.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { KeyRange } from "../../common/model/key-ranges.ts";
import type { PartitionsPage as Page } from "../../common/protocol/partitions.ts";
import { invoke } from "../extension-link/actions.ts";
import { extension, wasRestored } from "../extension-link/connection.ts";
import { useHistory } from "../extension-link/queries.ts";
import { Links } from "../parts/link.tsx";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { Section } from "../parts/section.tsx";
import { useSize } from "../parts/use-size.ts";
import { BackfillDialog } from "./backfill-dialog.tsx";
import { newScope, noSettings, offersOf, type Scope } from "./backfill-form.ts";
import { BackfillProgress } from "./backfill-progress.tsx";
import { CellHistory } from "./cell-history.tsx";
import { NoMatrix } from "./no-matrix.tsx";
import { PartitionsHead } from "./partitions-head.tsx";
import { SectionView, UnpartitionedView, type Inspected } from "./section-view.tsx";
import { useLoad } from "./use-load.ts";

type Docked =
  | { kind: "cell"; cell: Inspected }
  /** `section` is the position of the one that the range is on. A scope is made once that is loaded. */
  | { kind: "backfill"; section: number; scope?: Scope };

const narrowWidth = 460;
const newDialog: Docked = { kind: "backfill", section: 0 };

export function PartitionsPage(props: {
  page: Page;
  graph: Graph | undefined;
  canRun: boolean;
}): ReactNode {
  const { page, graph, canRun } = props;
  const { location, selection } = page;
  const [element, setElement] = useState<HTMLElement | null>(null);
  const { width } = useSize(element);
  const [filter, setFilter] = useState(page.backfill);
  const [docked, setDocked] = useState(page.dialog && !wasRestored() ? newDialog : undefined);
  // Asking for the page that is already on show keeps its state, but must still open the dialog.
  const [asked, setAsked] = useState(page);
  if (asked !== page) {
    setAsked(page);
    if (page.dialog && docked?.kind !== "backfill") setDocked(newDialog);
  }
  // A look at a cell, or a drag in another section, loses nothing that was typed.
  const [settings, setSettings] = useState(noSettings);
  const load = useLoad(location, canRun);
  const { backfills, watched, watch } = useBackfills(location, filter);

  const request = { location, selection, backfill: filter };
  const matrix = useHistory(
    location.root,
    ["matrix", request],
    async () => (await extension.matrix(request)) ?? null,
  );
  const sections = matrix.data ?? undefined;
  const shown = {
    location,
    selection: filter ? watched?.spec.selection : selection,
    backfill: filter,
  };

  const dialog = docked?.kind === "backfill" ? docked : undefined;
  const ranged = dialog && sections?.[dialog.section];
  const scope =
    sections && ranged?.title ? (dialog?.scope ?? newScope(shown, sections, ranged)) : undefined;
  const chooseRange = (section: number, range: KeyRange): void => {
    const swept = sections?.[section];
    if (!canRun || !swept) return;
    const base =
      scope && (swept === ranged || shown.selection) ? scope : newScope(shown, sections, swept);
    setDocked({ kind: "backfill", section, scope: { ...base, ...range } });
  };
  const inspect = (cell: Inspected): void => setDocked({ kind: "cell", cell });
  const close = (): void => setDocked(undefined);
  const show = (backfill: BackfillId | undefined): void => {
    setFilter(backfill);
    close();
  };

  return (
    <div
      className="page partitions"
      ref={setElement}
      // An open dropdown takes the key for itself.
      onKeyDown={({ key, defaultPrevented }) => key === "Escape" && !defaultPrevented && close()}
    >
      <PartitionsHead
        {...{ shown, backfills, load }}
        onFilter={show}
        onBackfill={sections?.[0]?.title ? () => setDocked(dialog ?? newDialog) : undefined}
      />
      {load.error && sections && <Banner tone="bad">{load.error.message}</Banner>}
      {watched && <BackfillProgress key={watched.id} backfill={watched} canRun={canRun} />}
      <div className="scroller">
        {!sections && <NoMatrix {...{ matrix, load }} />}
        {sections?.length === 0 && (
          <Placeholder icon="calendar" title="There are no partitions to show here" />
        )}
        <div className="sections">
          {sections?.map((section, index) =>
            section.title === undefined ? (
              <UnpartitionedView key="whole" section={section} onInspect={inspect} />
            ) : (
              <SectionView
                key={`${filter ?? ""} ${index}`}
                section={section}
                narrow={width < narrowWidth}
                range={section === ranged ? scope : undefined}
                inspected={docked?.kind === "cell" ? docked.cell : undefined}
                onInspect={inspect}
                onRange={(range) => chooseRange(index, range)}
              />
            ),
          )}
          {sections && graph && !shown.selection && <PartitionedJobs {...{ location, graph }} />}
        </div>
      </div>
      {docked?.kind === "cell" && (
        <CellHistory
          key={JSON.stringify(docked.cell)}
          page={shown}
          cell={docked.cell}
          canRun={canRun}
          onClose={close}
        />
      )}
      {dialog && sections && ranged && scope && (
        <BackfillDialog
          page={shown}
          form={{ ...scope, ...settings }}
          section={ranged}
          offers={offersOf(shown, sections, graph)}
          onChange={({ from, to, assets, ...typed }) => {
            setDocked({ ...dialog, scope: { from, to, assets } });
            setSettings(typed);
          }}
          onStarted={(id) => {
            watch(id);
            setSettings(noSettings);
            show(undefined);
          }}
          onClose={close}
        />
      )}
    </div>
  );
}

/** The page watches a backfill that it started or saw running, so that its end stays on show. */
function useBackfills(
  location: CodeLocation,
  filter: BackfillId | undefined,
): {
  backfills: BackfillSummary[];
  watched: BackfillSummary | undefined;
  watch: (id: BackfillId) => void;
} {
  const [id, watch] = useState<BackfillId>();
  const listed = useHistory(location.root, ["backfills", location], () =>
    extension.backfills(location),
  );
  const backfills = listed.data ?? [];
  const [latest] = backfills;
  const current =
    backfills.find(isActive) ?? (latest?.state === "interrupted" ? latest : undefined);
  if (current && current.id !== id) watch(current.id);
  return {
    backfills,
    watched: backfills.find((backfill) => backfill.id === (filter ?? id)),
    watch,
  };
}

function PartitionedJobs({ location, graph }: { location: CodeLocation; graph: Graph }): ReactNode {
  const jobs = graph.jobs.filter(({ partitions }) => partitions);
  if (jobs.length === 0) return null;
  return (
    <Section title="Jobs">
      <Links
        names={jobs.map(({ name }) => name)}
        onPress={(name) =>
          invoke("daglens.showPartitions", { location, selection: { kind: "job", name } })
        }
      />
    </Section>
  );
}
