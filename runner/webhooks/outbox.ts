/** What one history owes one receiver. A webhook is stored first, and deleted once it is accepted. */
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isOver, type RunId } from "../../common/model/run.ts";
import type { Lifetime } from "../server/lifetime.ts";
import type { History } from "../store/history.ts";
import { payloadsOf } from "./payloads.ts";
import { post, type Receiver } from "./receiver.ts";

const firstDelayMs = 1_000;
const maxDelayMs = 10 * 60_000;
// The runner stays up this long for a receiver that is down. A later runner tries again.
const holdMs = 60 * 60_000;
const maxAgeMs = 3 * 24 * 60 * 60_000;

export class Outbox {
  receiver: Receiver;
  private readonly history: History;
  private readonly lifetime: Lifetime;
  private readonly sending = new Set<string>();

  constructor(history: History, receiver: Receiver, lifetime: Lifetime) {
    this.history = history;
    this.receiver = receiver;
    this.lifetime = lifetime;
  }

  expect(run: RunId): void {
    const sql = "insert or ignore into webhook_runs values (?, ?)";
    this.history.database.run(sql, run, this.receiver.id);
  }

  /** Writes the webhooks of the expected runs that have ended, and sends all that are stored. */
  flush(): void {
    const { database } = this.history;
    const ended = database.all<{ run: RunId }>(
      "select run from webhook_runs left join runs on id = run where receiver = ? and over is not 0",
      this.receiver.id,
    );
    for (const { run } of ended) database.transaction(() => this.write(run));
    database.run("delete from webhooks where at < ?", Date.now() - maxAgeMs);

    const sql = "select id, at, body from webhooks where receiver = ? order by rowid";
    for (const stored of database.all<Stored>(sql, this.receiver.id)) {
      if (!this.sending.has(stored.id)) this.send(stored).catch(console.error);
    }
  }

  private write(id: RunId): void {
    const { database, runs } = this.history;
    const run = runs.find(id);
    const payloads = run && isOver(run.summary.state) ? payloadsOf(run, runs.stateEvents(id)) : [];
    for (const payload of payloads.filter(({ type }) => this.receiver.events.includes(type))) {
      const values = [`msg_${randomUUID()}`, this.receiver.id, Date.now(), JSON.stringify(payload)];
      database.run("insert into webhooks values (?, ?, ?, ?)", ...values);
    }
    database.run("delete from webhook_runs where run = ?", id);
  }

  private async send({ id, at, body }: Stored): Promise<void> {
    this.sending.add(id);
    const release = this.lifetime.hold();
    const hold = { over: false };
    const timer = setTimeout(() => {
      hold.over = true;
      release();
    }, holdMs);
    for (let delay = firstDelayMs; Date.now() - at < maxAgeMs; delay *= 2) {
      if (await post(this.receiver, id, body)) break;
      await sleep(Math.min(delay, maxDelayMs));
    }
    clearTimeout(timer);
    if (!hold.over) release();
    this.history.database.run("delete from webhooks where id = ?", id);
    this.sending.delete(id);
  }
}

interface Stored {
  id: string;
  at: number;
  body: string;
}
