/** One named row for each step, with start-up drawn apart from work. A click filters the log. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef, type KeyboardEvent, type ReactNode } from "react";
import { stepAppearances, type Tone } from "../../common/model/appearance.ts";
import { formatDuration } from "../../common/model/duration.ts";
import { isAway } from "../../common/model/remote.ts";
import type { StepKey } from "../../common/model/run-event.ts";
import type { Period } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import { moveAmongItems, onItemKeys } from "../parts/list-keys.ts";
import { Icon, IconButton, StateIcon } from "../toolkit.tsx";
import type { StepRow } from "./step-rows.ts";

const rowHeight = 24;

const importName = "importing";

interface TimelineProps {
  rows: StepRow[];
  period: Period;
  importTime: Period | undefined;
  selected: string | undefined;
  unfolded: ReadonlySet<string>;
  onSelect: (id: string) => void;
  onToggle: (id: string) => void;
  /** Absent while the run cannot be repeated from a step. */
  onRunFrom?: (step: StepKey) => void;
}

export function Timeline(props: TimelineProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: props.rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  // A group's row also holds a count and a button.
  const letters = props.rows.reduce(
    (most, { name, kind }) => Math.max(most, name.length + (kind === "step" ? 0 : 7)),
    props.importTime ? importName.length : 0,
  );
  return (
    <div ref={scroller} className="timeline">
      {props.importTime && (
        <ImportRow time={props.importTime} period={props.period} letters={letters} />
      )}
      <div
        role="tree"
        data-remote={props.rows.some(({ steps }) => steps.some(({ wait }) => isAway(wait)))}
        aria-label="Steps"
        style={{ height: virtual.getTotalSize() }}
        onKeyDown={moveAmongItems}
      >
        {virtual.getVirtualItems().map(({ index, start }) => {
          const row = props.rows[index];
          return row && <Row key={row.id} {...props} row={row} top={start} letters={letters} />;
        })}
      </div>
    </div>
  );
}

function ImportRow({
  time,
  period,
  letters,
}: {
  time: Period;
  period: Period;
  letters: number;
}): ReactNode {
  const took = formatDuration(time.to - time.from);
  return (
    <div
      className="step import"
      role="note"
      aria-label={`${importName}: ${took}`}
      style={{ height: rowHeight }}
    >
      <span className="step-name" style={{ width: `calc(${letters}ch + 22px)` }}>
        <Icon name="package" />
        <span>{importName}</span>
      </span>
      <svg className="step-bars" viewBox="0 0 100 12" preserveAspectRatio="none" aria-hidden>
        <path d={barOf(period, time.from, time.to, 0, 12)} data-tone="none" />
      </svg>
      <span className="step-note" data-tone="none">
        {took}
      </span>
      <span className="step-action" />
    </div>
  );
}

function Row(props: TimelineProps & { row: StepRow; top: number; letters: number }): ReactNode {
  const { row, period, onRunFrom } = props;
  const { id, kind, name, appearance, steps } = row;
  const fullName = kind === "member" ? id : name;
  const step = kind === "group" ? undefined : steps[0];
  const unfolded = step ? undefined : props.unfolded.has(id);
  const done = `${steps.filter(({ state }) => state === "succeeded").length}/${steps.length}`;
  const took =
    step?.startedAt === undefined
      ? ""
      : formatDuration((step.endedAt ?? period.to) - step.startedAt);
  const fraction = step?.wait?.on === "task" ? step.progress?.fraction : undefined;
  const select = (): void => props.onSelect(id);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!step && event.key === (unfolded ? "ArrowLeft" : "ArrowRight")) props.onToggle(id);
    else onItemKeys({ enter: select })(event);
  };
  return (
    <div
      className="step"
      role="treeitem"
      aria-label={`${fullName}${step ? "" : ` ${done}`}: ${appearance.words}`}
      aria-level={kind === "member" ? 2 : 1}
      aria-expanded={unfolded}
      aria-selected={id === props.selected}
      tabIndex={props.top === 0 || id === props.selected ? 0 : -1}
      style={{ top: props.top, height: rowHeight }}
      onClick={select}
      onKeyDown={onKeyDown}
    >
      <span className="step-name" title={id} style={{ width: `calc(${props.letters}ch + 22px)` }}>
        <StateIcon appearance={appearance} />
        <span>
          <bdi>{name}</bdi>
        </span>
        {!step && (
          <>
            <span className="muted">{done}</span>
            <IconButton
              icon={unfolded ? "chevron-down" : "chevron-right"}
              label={`${unfolded ? "Fold" : "Unfold"} ${name}`}
              onPress={() => props.onToggle(id)}
            />
          </>
        )}
      </span>
      <Bars steps={steps} period={period} tone={step && appearance.tone} />
      <span
        className="step-note"
        data-tone={appearance.tone === "good" ? "none" : appearance.tone}
        title={appearance.words}
      >
        {fraction !== undefined && <progress value={fraction} aria-hidden />}
        {appearance.words === "succeeded" && took ? took : appearance.words}
      </span>
      <span className="step-action">
        {step && onRunFrom && (
          <IconButton
            icon="debug-rerun"
            label={`Run again from ${fullName}`}
            onPress={() => onRunFrom(step.key)}
          />
        )}
      </span>
    </div>
  );
}

function Bars({
  steps,
  period,
  tone,
}: {
  steps: Step[];
  period: Period;
  tone: Tone | undefined;
}): ReactNode {
  // The bars of one colour are one path, since a group may have thousands.
  const paths: Partial<Record<Tone, string>> = { none: "", good: "", busy: "", bad: "" };
  for (const step of steps) {
    const { launchedAt, startedAt, endedAt = period.to } = step;
    if (launchedAt !== undefined)
      paths.none = (paths.none ?? "") + barOf(period, launchedAt, startedAt ?? endedAt, 5, 2);
    const colour = tone ?? stepAppearances[step.state].tone;
    if (startedAt !== undefined)
      paths[colour] = (paths[colour] ?? "") + barOf(period, startedAt, endedAt, 0, 12);
  }
  return (
    <svg className="step-bars" viewBox="0 0 100 12" preserveAspectRatio="none" aria-hidden>
      <title>{steps.length === 1 && steps[0] ? describeTimes(steps[0], period.to) : ""}</title>
      {Object.entries(paths).map(
        ([colour, outline]) => outline && <path key={colour} d={outline} data-tone={colour} />,
      )}
    </svg>
  );
}

function barOf(period: Period, from: number, to: number, top: number, height: number): string {
  const scale = 100 / Math.max(1, period.to - period.from);
  const width = Math.max(0.6, (to - from) * scale);
  return `M${Math.min(100 - width, (from - period.from) * scale)} ${top}h${width}v${height}h${-width}z`;
}

function describeTimes({ launchedAt, startedAt, endedAt }: Step, now: number): string {
  if (launchedAt === undefined || startedAt === undefined) return "";
  return `Start-up ${formatDuration(startedAt - launchedAt)}, work ${formatDuration((endedAt ?? now) - startedAt)}`;
}
