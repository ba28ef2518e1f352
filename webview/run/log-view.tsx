/** The run's stream of lines, with its filters. Only the lines on screen are drawn. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useDeferredValue, useLayoutEffect, useMemo, useRef, type ReactNode } from "react";
import { counted } from "../../common/model/counted.ts";
import type { LogLevel, StepKey } from "../../common/model/run-event.ts";
import { openLine } from "../extension-link/actions.ts";
import { Link } from "../parts/link.tsx";
import { formatClock, formatNumber } from "../plain/format.ts";
import { Button, Checkbox, Dropdown, IconButton, TextField } from "../toolkit.tsx";
import { filterLines, type LogLine } from "./log-lines.ts";
import type { StepNames } from "./step-rows.ts";

const lineHeight = 19;

interface Filters {
  typed: string;
  level: LogLevel;
  engine: boolean;
}

// Dagster's IO managers log every file that they touch at debug level.
export const usualFilters: Filters = { typed: "", level: "info", engine: false };

const levels: { value: LogLevel; text: string }[] = [
  { value: "debug", text: "All levels" },
  { value: "info", text: "Info and up" },
  { value: "warning", text: "Warnings and up" },
  { value: "error", text: "Errors" },
];

export function LogView(props: {
  lines: LogLine[];
  nameOf: StepNames;
  running: boolean;
  scope: { name: string; steps: ReadonlySet<StepKey> } | undefined;
  onClearScope: () => void;
  filters: Filters;
  onFilter: (filters: Filters) => void;
}): ReactNode {
  const { lines, nameOf, running, scope } = props;
  const { typed, level, engine } = props.filters;
  const set = (change: Partial<Filters>): void => props.onFilter({ ...props.filters, ...change });
  const search = useDeferredValue(typed);
  const steps = scope?.steps;
  const shown = useMemo(
    () => filterLines(lines, { search, level, engine, steps }),
    [lines, search, level, engine, steps],
  );
  const filtered = search !== "" || level !== usualFilters.level || scope !== undefined;
  const copy = (): void =>
    void navigator.clipboard.writeText(shown.map(({ text }) => text).join("\n"));
  return (
    <>
      <div className="toolbar log-toolbar">
        <TextField
          label="Search the log"
          icon="search"
          placeholder="Search"
          value={typed}
          onChange={(text) => set({ typed: text })}
        />
        <Dropdown
          label="Level"
          value={level}
          options={levels}
          onChange={(least) => set({ level: least })}
        />
        <Checkbox label="Engine events" value={engine} onChange={(on) => set({ engine: on })} />
        {scope && (
          <Button icon="close" title="Show every step" onPress={props.onClearScope}>
            {scope.name}
          </Button>
        )}
        <span className="muted">
          {filtered ? `${formatNumber(shown.length)} matching` : counted(shown.length, "line")}
        </span>
        <IconButton icon="copy" label="Copy these lines" onPress={copy} />
      </div>
      {shown.length > 0 ? (
        <Lines lines={shown} {...{ nameOf, search, running }} />
      ) : (
        <p className="log-empty muted">
          {filtered ? "No line matches these filters." : "What steps print or log appears here."}
        </p>
      )}
    </>
  );
}

function Lines(props: {
  lines: LogLine[];
  nameOf: StepNames;
  search: string;
  running: boolean;
}): ReactNode {
  const { lines, nameOf, search } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => lineHeight,
    overscan: 6,
  });
  // A live log is followed until the reader scrolls up, and again once they return to its end.
  const following = useRef(props.running);
  const lastTop = useRef(0);
  useLayoutEffect(() => {
    if (following.current) scroller.current?.scrollTo({ top: lines.length * lineHeight });
  }, [lines.length]);
  const onScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement): void => {
    const atEnd = scrollHeight - scrollTop - clientHeight < lineHeight;
    following.current = atEnd || (following.current && scrollTop >= lastTop.current);
    lastTop.current = scrollTop;
  };
  const stepLetters = useMemo(
    () => lines.reduce((most, { step }) => Math.max(most, step ? nameOf(step).length : 0), 0),
    [lines, nameOf],
  );
  return (
    <div
      ref={scroller}
      className="log"
      role="log"
      aria-label="Log"
      aria-live="off"
      tabIndex={0}
      onScroll={(event) => onScroll(event.currentTarget)}
    >
      <div style={{ height: rows.getTotalSize(), lineHeight: `${lineHeight}px` }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const line = lines[index];
          const step = line?.step && nameOf(line.step);
          return line && <Line key={index} top={start} {...{ line, step, search, stepLetters }} />;
        })}
      </div>
    </div>
  );
}

const Line = memo(function Line(props: {
  line: LogLine;
  step: string | undefined;
  top: number;
  search: string;
  stepLetters: number;
}): ReactNode {
  const { step } = props;
  const { at, level, label, text, engine, continues } = props.line;
  return (
    <div
      className="log-line"
      data-level={level}
      data-engine={engine}
      data-continues={continues && props.search === ""}
      style={{ top: props.top }}
    >
      <span className="log-time">{formatClock(at)}</span>
      <span className="log-step" title={step} style={{ width: `${props.stepLetters}ch` }}>
        <bdi>{step}</bdi>
      </span>
      <span className="log-label">{label}</span>
      <span>{withLinks(text, props.search)}</span>
    </div>
  );
});

/** `File "/a/b.py", line 3` as Python prints it, or `/a/b.py:3` as most other tools do. */
const places =
  /(?<=^|[\s"'(])((?:\/|[A-Za-z]:\\)[^\s"':()]+\.\w+)(?![\w/\\[-])(?:(?:", line |:)(\d+))?/g;

function withLinks(text: string, search: string): ReactNode[] {
  const parts: ReactNode[] = [];
  let from = 0;
  for (const { 0: whole, 1: file = "", 2: line = "1", index } of text.matchAll(places)) {
    parts.push(
      <Marked key={from} text={text.slice(from, index)} search={search} />,
      <Link key={`link ${index}`} onPress={() => openLine(file, Number(line))}>
        <Marked text={whole} search={search} />
      </Link>,
    );
    from = index + whole.length;
  }
  return [...parts, <Marked key={from} text={text.slice(from)} search={search} />];
}

function Marked({ text, search }: { text: string; search: string }): ReactNode {
  const at = search === "" ? -1 : text.toLowerCase().indexOf(search.toLowerCase());
  if (at < 0) return text;
  return (
    <>
      {text.slice(0, at)}
      <mark>{text.slice(at, at + search.length)}</mark>
      {text.slice(at + search.length)}
    </>
  );
}
