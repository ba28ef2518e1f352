export const automationTables = `
  create table triggers (id text primary key, json text not null) without rowid;

  create table ticks (number integer primary key autoincrement, trigger text not null, json text not null);
  create index ticks_by_trigger on ticks (trigger, number);

  create table run_requests (
    number integer primary key autoincrement,
    tick integer not null references ticks on delete cascade,
    trigger text not null,
    waiting integer not null,
    -- The tags that mark the request's run in Dagster, whoever launches it.
    identity text not null,
    catch_up integer not null,
    json text not null
  );
  create index run_requests_by_tick on run_requests (tick);
  create index waiting_run_requests on run_requests (trigger) where waiting;
  `;
