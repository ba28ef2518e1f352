/** What is stored about one trigger: its switch and memory, its ticks, and their run requests. */
import { describeTick } from "../../common/model/trigger-words.ts";
import { hasFailed, triggerId } from "../../common/model/trigger.ts";
import type { RunRequest, Tick, Timetable } from "../../common/model/trigger.ts";
import type { Trigger, TriggerStatus } from "../../common/model/trigger.ts";
import type { SensorMemory } from "../python/contract/automation.ts";
import type { Database } from "./database.ts";

export interface TriggerRecord extends SensorMemory {
  trigger: Trigger;
  on: boolean;
  timetable?: Timetable;
  intervalSeconds?: number;
  forConditions?: boolean;
  /** Each scheduled time up to here has fired, or is in one of the two lists. */
  settledAt: number;
  missed: number[];
  /** Missed times that the user has chosen to run. */
  owed: number[];
  /** When the cursor was last set. A daemon's cursor wins if it is newer. */
  cursorAt: number;
}

export type Identity = Record<string, string>;

/** A tick with, for each of its requests, the tags by which the run can be found. */
export interface NewTick {
  tick: Tick;
  identities: Identity[];
}

export interface WaitingRequest {
  number: number;
  request: RunRequest;
  identity: Identity;
  catchUp: boolean;
}

const retainedTicks = 1_000;

export class TriggerStore {
  readonly database: Database;
  readonly trigger: Trigger;
  private readonly id: string;

  /** Those of every trigger that has been stored. */
  static all(database: Database): TriggerStore[] {
    const records = database.documents<TriggerRecord>("select json from triggers order by id");
    return records.map(({ trigger }) => new TriggerStore(database, trigger));
  }

  constructor(database: Database, { location, kind, name }: Trigger) {
    this.database = database;
    this.trigger = { location, kind, name };
    this.id = triggerId(this.trigger);
  }

  get record(): TriggerRecord {
    const { database, trigger, id } = this;
    const [stored] = database.documents<TriggerRecord>(
      "select json from triggers where id = ?",
      id,
    );
    return stored ?? { trigger, on: false, settledAt: 0, missed: [], owed: [], cursorAt: 0 };
  }

  status(isTicking: boolean): TriggerStatus {
    const { on, timetable, intervalSeconds, forConditions, cursor, missed } = this.record;
    const [last] = this.ticks(1);
    return {
      ...this.trigger,
      state: isTicking ? "on" : on ? "paused" : "off",
      timetable,
      intervalSeconds,
      forConditions,
      cursor: forConditions ? undefined : cursor,
      missed,
      waitingRuns: this.waitingIdentities().size,
      lastTick: last && { at: last.at, failed: hasFailed(last), outcome: describeTick(last) },
    };
  }

  update(change: Partial<TriggerRecord>): void {
    const json = JSON.stringify({ ...this.record, ...change });
    this.database.run("replace into triggers (id, json) values (?, ?)", this.id, json);
  }

  /** All or nothing, so that no crash can move a cursor past runs that were never requested. */
  commit(change: Partial<TriggerRecord>, added?: NewTick, { catchUp = false } = {}): void {
    this.database.transaction(() => {
      this.update(change);
      if (added) this.addTick(added, catchUp);
    });
  }

  ticks(limit: number): Tick[] {
    const rows = this.database.all<{ number: number; json: string }>(
      "select number, json from ticks where trigger = ? order by number desc limit ?",
      this.id,
      limit,
    );
    const sql = "select json from run_requests where tick = ? order by number";
    return rows.map(({ number, json }) => ({
      ...(JSON.parse(json) as Tick),
      requests: this.database.documents<RunRequest>(sql, number),
    }));
  }

  waitingIdentities(): Set<string> {
    const sql = "select identity from run_requests where trigger = ? and waiting";
    const rows = this.database.all<{ identity: string }>(sql, this.id);
    return new Set(rows.map(({ identity }) => identity));
  }

  waitingRequests(): RunRequest[] {
    const sql = "select json from run_requests where trigger = ? and waiting";
    return this.database.documents(sql, this.id);
  }

  nextWaiting(): WaitingRequest | undefined {
    return this.database.documents<WaitingRequest>(
      `select json_object('number', number, 'request', json(json), 'identity', json(identity),
                          'catchUp', json(iif(catch_up, 'true', 'false'))) json
       from run_requests where trigger = ? and waiting order by number limit 1`,
      this.id,
    )[0];
  }

  settle({ number, request }: WaitingRequest, result: Partial<RunRequest>): void {
    const json = JSON.stringify({ ...request, ...result });
    this.database.run(
      "update run_requests set waiting = 0, json = ? where number = ?",
      json,
      number,
    );
  }

  dropWaiting(): void {
    this.database.run(
      `update run_requests set waiting = 0, json = json_set(json, '$.state', 'dropped')
       where trigger = ? and waiting`,
      this.id,
    );
  }

  private addTick({ tick, identities }: NewTick, catchUp: boolean): void {
    const { database, id } = this;
    const latest = "(select max(number) from ticks where trigger = ?)";
    const [last] = this.ticks(1);
    const repeats =
      last && isIdle(last) && isIdle(tick) && describeTick(last) === describeTick(tick);
    if (repeats) database.run(`delete from ticks where number = ${latest}`, id);

    const json = JSON.stringify({ ...tick, requests: [], count: repeats ? last.count + 1 : 1 });
    database.run("insert into ticks (trigger, json) values (?, ?)", id, json);
    for (const [index, request] of tick.requests.entries()) {
      database.run(
        `insert into run_requests (tick, trigger, waiting, identity, catch_up, json)
         values (${latest}, ?, 1, ?, ?, ?)`,
        id,
        id,
        JSON.stringify(identities[index]),
        Number(catchUp),
        JSON.stringify(request),
      );
    }
    database.run(
      `delete from ticks
       where number in (select number from ticks where trigger = ? order by number desc limit -1 offset ?)
       and number not in (select tick from run_requests where waiting)`,
      id,
      retainedTicks,
    );
  }
}

function isIdle({ scheduled, requests, effects }: Tick): boolean {
  return scheduled === undefined && requests.length + effects.length === 0;
}
