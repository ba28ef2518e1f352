/** Runs and their events. */
import type { RunEvent, StepKey, StoredEvent } from "../../common/model/run-event.ts";
import { isOver, type RunDetails, type RunId, type RunSummary } from "../../common/model/run.ts";
import { applyEvent, type Step } from "../../common/model/step.ts";
import type { ReusedStep } from "../scheduler/step-scheduler.ts";
import type { Database } from "./database.ts";

export interface RunRecord extends Omit<RunDetails, "steps"> {
  reused: ReusedStep[];
}

// A page ends at whichever comes first.
const pageLimit = { events: 2_000, characters: 2_000_000 };
const numberOf = "(select number from runs where id = ?)";

interface EventRow {
  id: number;
  at: number;
  json: string;
}

export class RunTable {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  insert({ summary, ...record }: RunRecord): void {
    this.database.run(
      "insert into runs (id, over, summary, record) values (?, 0, ?, ?)",
      summary.id,
      JSON.stringify(summary),
      JSON.stringify(record),
    );
  }

  update({ summary, ...record }: RunRecord): void {
    this.database.run(
      "update runs set over = ?, summary = ?, record = ? where id = ?",
      Number(isOver(summary.state)),
      JSON.stringify(summary),
      JSON.stringify(record),
      summary.id,
    );
  }

  append(run: RunId, event: RunEvent, at: number): void {
    this.database.run(
      `insert into events (run, at, chatter, json) values (${numberOf}, ?, ?, ?)`,
      run,
      at,
      Number(event.type === "printed" || event.type === "logged"),
      JSON.stringify(event),
    );
  }

  find(id: RunId): RunRecord | undefined {
    return this.database.documents<RunRecord>(
      "select json_set(record, '$.summary', json(summary)) json from runs where id = ?",
      id,
    )[0];
  }

  has(id: RunId): boolean {
    return this.database.all("select 1 from runs where id = ?", id).length > 0;
  }

  page(limit: number, before?: RunId): RunSummary[] {
    return this.database.documents<RunSummary>(
      `select summary json from runs where number < coalesce(${numberOf}, 1e18)
       order by number desc limit ?`,
      before ?? "",
      limit,
    );
  }

  events(run: RunId, after: number): StoredEvent[] {
    const sizes = this.database.all<{ size: number }>(
      `select octet_length(json) size from events where run = ${numberOf} and id > ?
       order by id limit ${pageLimit.events}`,
      run,
      after,
    );
    let total = 0;
    const count = sizes.filter(({ size }) => (total += size) - size < pageLimit.characters).length;
    const sql = `select id, at, json from events where run = ${numberOf} and id > ? order by id limit ?`;
    return this.database.all<EventRow>(sql, run, after, count).map(storedEvent);
  }

  /** Without prints and logs. */
  stateEvents(run: RunId): StoredEvent[] {
    const sql = `select id, at, json from events where run = ${numberOf} and not chatter order by id`;
    return this.database.all<EventRow>(sql, run).map(storedEvent);
  }

  steps(run: RunId): Map<StepKey, Step> {
    const steps = new Map<StepKey, Step>();
    for (const event of this.stateEvents(run)) {
      const step = event.step && applyEvent(steps.get(event.step), event, event.at);
      if (step) steps.set(step.key, step);
    }
    return steps;
  }

  unfinished(): RunId[] {
    return this.openRuns().flatMap(({ id, over }) => (over ? [] : id));
  }

  orphans(): RunId[] {
    return this.openRuns().flatMap(({ id, orphaned }) => (orphaned ? id : []));
  }

  setOrphaned(id: RunId, orphaned: boolean): void {
    this.database.run("update runs set orphaned = ? where id = ?", Number(orphaned), id);
  }

  /** Deletes all but the newest runs. Returns when the oldest kept one started, if any went. */
  keepNewest(count: number): number | undefined {
    const [newest] = this.database.all<{ number: number }>("select max(number) number from runs");
    const old = this.database.all<{ number: number }>(
      "select number from runs where number <= ? and over",
      (newest?.number ?? 0) - count,
    );
    for (const { number } of old) {
      this.database.run("delete from events where run = ?", number);
      this.database.run("delete from runs where number = ?", number);
    }
    if (old.length === 0) return undefined;
    const sql = "select summary json from runs order by number limit 1";
    return this.database.documents<RunSummary>(sql)[0]?.startedAt;
  }

  private openRuns(): { id: RunId; over: number; orphaned: number }[] {
    return this.database.all("select id, over, orphaned from runs where not over or orphaned");
  }
}

function storedEvent({ id, at, json }: EventRow): StoredEvent {
  return { ...(JSON.parse(json) as RunEvent), id, at };
}
