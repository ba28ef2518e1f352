/** The rows that share one set of partitions. When narrow, partitions run downwards and fold. */
import { useMemo, useState, type ReactNode } from "react";
import { rangeAround, readRange, type KeyRange } from "../../common/model/key-ranges.ts";
import {
  subjectId,
  unfoldStates,
  unpartitioned,
  type MatrixRow,
  type MatrixSection,
} from "../../common/model/partitions.ts";
import { describePartitions, PartitionBar } from "../assets/partition-bar.tsx";
import { Link } from "../parts/link.tsx";
import { Section } from "../parts/section.tsx";
import { StateIcon } from "../toolkit.tsx";
import { cellAppearance, isNested } from "./cell-appearance.ts";
import { CellGrid, type Place } from "./cell-grid.tsx";
import { overview } from "./overview.ts";
import { foldedSpans, holds, only, singleSpans, spanLabel, within, type Span } from "./spans.ts";

export interface Inspected {
  row: Pick<MatrixRow, "subject" | "label">;
  partition: string;
  /** Of the key in its section. */
  index: number;
}

interface Props {
  section: MatrixSection;
  narrow: boolean;
  /** The range that the backfill dialog holds. */
  range: KeyRange | undefined;
  inspected: Inspected | undefined;
  onInspect: (cell: Inspected) => void;
  onRange: (range: KeyRange) => void;
}

export function SectionView(props: Props): ReactNode {
  const { section, narrow, inspected } = props;
  const { keys, rows, title = "" } = section;
  const [unfolded, setUnfolded] = useState<Span[]>([]);
  const [swept, setSwept] = useState<KeyRange>();
  const states = useMemo(() => rows.map(({ stretches }) => unfoldStates(stretches)), [rows]);
  const summary = useMemo(() => overview(section), [section]);
  const ranged = useMarks(section, props.range);
  const sweeping = useMarks(section, swept);
  const spans = useMemo(
    () => (narrow ? foldedSpans(states, keys.length, unfolded, ranged) : singleSpans(keys.length)),
    [narrow, states, keys.length, unfolded, ranged],
  );
  const lineOfKey = (index = -1): number => spans.findIndex((span) => holds(span, index));
  const wanted = useSpan(lineOfKey(ranged?.indexOf(true)), lineOfKey(ranged?.lastIndexOf(true)));
  if (keys.length === 0)
    return (
      <Section title={title} note="no partitions">
        {null}
      </Section>
    );

  const chosen = sweeping ?? ranged;
  const isChosen = (span: Span): boolean => !!chosen && within(span, chosen).includes(true);
  const lineOf = ({ row, column }: Place): number => (narrow ? column : row);
  const spanAt = ({ row, column }: Place): Span => spans[narrow ? row : column] ?? only(0);
  const subjects = rows.map(({ label, subject }) => ({ text: label, nested: isNested(subject) }));
  const partitions = spans.map((span) => ({ text: spanLabel(keys, span), chosen: isChosen(span) }));
  const latest = lineOfKey(section.latest ?? keys.length - 1);

  return (
    <Section title={title} note={describePartitions(summary)}>
      <PartitionBar summary={summary} />
      <CellGrid
        key={String(narrow)}
        label={`Partitions, ${title}`}
        rows={narrow ? partitions : subjects}
        columns={narrow ? subjects : partitions}
        start={narrow ? { row: latest, column: 0 } : { row: 0, column: latest }}
        wanted={narrow ? { rows: wanted } : { columns: wanted }}
        cell={(place) => {
          const [row, span] = [rows[lineOf(place)], spanAt(place)];
          return {
            appearance: cellAppearance(
              states[lineOf(place)]?.[span.first] ?? "missing",
              row?.subject,
            ),
            name: `${row?.label ?? ""} ${spanLabel(keys, span)}`,
            chosen: isChosen(span),
            inspected: isInspected(inspected, row, keys[span.first]),
          };
        }}
        onOpen={(place) => {
          const [row, span] = [rows[lineOf(place)], spanAt(place)];
          setSwept(undefined);
          if (span.last > span.first) setUnfolded([...unfolded, span]);
          else if (row)
            props.onInspect({ row, partition: keys[span.first] ?? "", index: span.first });
        }}
        onSweep={(from, to, done) => {
          const ends = [from, to].flatMap((place) => within(spanAt(place), keys));
          const range = rangeAround(section, ends);
          setSwept(done ? undefined : range);
          if (done) props.onRange(range);
        }}
      />
    </Section>
  );
}

export function UnpartitionedView({
  section,
  onInspect,
}: Pick<Props, "section" | "onInspect">): ReactNode {
  return (
    <Section title="Not partitioned">
      <ul className="whole-rows">
        {section.rows.map((row) => {
          const appearance = cellAppearance(row.stretches[0]?.state ?? "missing", row.subject);
          return (
            <li
              key={subjectId(row.subject)}
              className="toolbar"
              data-nested={isNested(row.subject)}
            >
              <StateIcon
                appearance={
                  appearance.icon === "blank"
                    ? { ...appearance, icon: "circle-large-outline" }
                    : appearance
                }
              />
              <Link onPress={() => onInspect({ row, partition: unpartitioned, index: 0 })}>
                {row.label}
              </Link>
              <span className="muted">{appearance.words}</span>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

/** For each key, whether the range holds it. Undefined for a range that cannot be read. */
function useMarks(section: MatrixSection, range: KeyRange | undefined): boolean[] | undefined {
  const [from, to] = [range?.from.trim(), range?.to.trim()];
  return useMemo(() => {
    if (from === undefined || to === undefined) return undefined;
    const reading = readRange(section, { from: from || undefined, to: to || undefined });
    if (reading.kind !== "keys") return undefined;
    const held = new Set(reading.keys);
    return section.keys.map((key) => held.has(key));
  }, [section, from, to]);
}

/** The same object for as long as its ends stay, and undefined if either one was not found. */
function useSpan(first: number, last: number): Span | undefined {
  return useMemo(() => (first >= 0 && last >= first ? { first, last } : undefined), [first, last]);
}

function isInspected(
  inspected: Inspected | undefined,
  row: MatrixRow | undefined,
  key: string | undefined,
): boolean {
  if (!inspected || !row || inspected.partition !== key) return false;
  return subjectId(inspected.row.subject) === subjectId(row.subject);
}
