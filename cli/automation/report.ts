/** Triggers and ticks as text. */
import { labelOf } from "../../app/locations/labels.ts";
import { shortId } from "../../app/runs/find.ts";
import { counted } from "../../common/model/counted.ts";
import { describeCron } from "../../common/model/cron.ts";
import { stringifyExactly } from "../../common/model/exact-numbers.ts";
import { userFrame } from "../../common/model/python-error.ts";
import * as words from "../../common/model/trigger-words.ts";
import type { RunRequest, Tick, Trigger, TriggerStatus } from "../../common/model/trigger.ts";
import { distinct } from "../../common/project/locations.ts";
import { localTime } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";

export function triggerTable(statuses: TriggerStatus[]): string {
  const locations = distinct(statuses.map(({ location }) => location));
  const rows = statuses.map((status) => [
    locations.length > 1 ? `${labelOf(status.location, locations)}: ${status.name}` : status.name,
    [status.state, ...words.describeBacklog(status)].join(", "),
    [cadence(status), nextTime(status)].filter(Boolean).join(", next "),
    status.lastTick ? `${localTime(status.lastTick.at)} ${status.lastTick.outcome}` : "",
  ]);
  return formatTable(["NAME", "STATE", "WHEN", "LAST TICK"], rows);
}

export function stateLine(status: TriggerStatus): string {
  const next = nextTime(status);
  switch (status.state) {
    case "off":
      if (status.waitingRuns === 0) return `${status.name} is off.`;
      return `${status.name} is off, and keeps ${counted(status.waitingRuns, "run")} for when it is on again. To drop them: daglens ${status.kind} discard ${status.name}`;
    case "on":
      return `${status.name} is on: ${cadence(status)}${next ? `, next ${next}` : ""}.`;
    case "paused":
      return `${status.name} is on, but paused. Run \`daglens serve\`, or click Resume in the editor.`;
  }
}

export function tickTable(status: TriggerStatus, ticks: Tick[]): string {
  const rows = ticks.flatMap((tick) => [
    [
      tickTime(tick) ?? localTime(tick.at),
      words.describeTick(tick) + (tick.count > 1 ? ` (${tick.count} times)` : ""),
    ],
    ...[...tick.effects, ...tick.requests.map(requestLine)].map((line) => ["", `  ${line}`]),
  ]);
  return formatTable([status.kind === "schedule" ? "SCHEDULED FOR" : "AT", "OUTCOME"], rows);
}

export function testReport({ name }: Trigger, tick: Tick): string {
  const frame = tick.error && userFrame(tick.error);
  const requests = tick.requests.flatMap((request) => [
    `${request.cells ? "backfill" : "run"} ${requestLine(request)}`,
    ...(Object.keys(request.config).length > 0
      ? [`  config ${stringifyExactly(request.config)}`]
      : []),
  ]);
  const details = [
    frame && `${frame.file}:${frame.line}  ${frame.code}`,
    ...tick.effects,
    ...requests,
    tick.cursor !== undefined && `cursor ${tick.cursor}`,
  ];
  const time = tickTime(tick);
  const headline = `${name}${time ? ` at ${time}` : ""} ${words.describeTick(tick, { test: true })}`;
  return tick.output + [headline, ...details.filter(Boolean)].join("\n  ");
}

function requestLine(request: RunRequest): string {
  const { run, backfill, cause } = request;
  const parts = [run ? shortId({ id: run }) : backfill, words.describeRequest(request)];
  return [...parts, cause?.replaceAll(/\s*\n\s*/g, " ")].filter(Boolean).join("  ");
}

function cadence({ timetable, intervalSeconds }: TriggerStatus): string {
  if (timetable) return describeCron(timetable.cron);
  return intervalSeconds === undefined ? "Not evaluated" : words.describeInterval(intervalSeconds);
}

function nextTime({ timetable }: TriggerStatus): string | undefined {
  const time = timetable?.next.find((each) => each > Date.now());
  return timetable && time ? words.describeTime({ ...timetable, time }) : undefined;
}

function tickTime({ scheduled }: Tick): string | undefined {
  return scheduled && words.describeTime(scheduled);
}
