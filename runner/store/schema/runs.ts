export const runTables = `
  create table runs (
    number integer primary key autoincrement,
    id text not null unique,
    over integer not null,
    -- Set while a run that the runner did not live to end is still open in the Dagster instance.
    orphaned integer not null default 0,
    summary text not null,
    record text not null
  );
  create index open_runs on runs (number) where not over or orphaned;

  create table events (
    id integer primary key autoincrement,
    run integer not null,
    at real not null,
    -- Prints and logs, which no state depends on.
    chatter integer not null,
    json text not null
  );
  create index events_by_run on events (run, id);

  -- Materializations and observations have no name. Check results have the check's.
  create table reports (
    id integer primary key,
    asset text not null,
    name text not null,
    partition text not null,
    at real not null,
    json text not null
  );
  create index reports_by_time on reports (asset, name, at);
  create index reports_by_partition on reports (asset, name, partition, at);

  create table attempts (
    asset text not null,
    partition text not null,
    -- 2 while running, 1 while queued, and 0 afterwards.
    activity integer not null,
    at real not null,
    json text not null,
    primary key (asset, partition)
  ) without rowid;
  create index attempts_by_activity on attempts (asset, activity, at);

  -- The function's text when the asset was last materialized, and when that replaced another text.
  create table code (
    asset text primary key,
    file text not null,
    text text not null,
    since real not null
  );

  create table snapshots (
    location text primary key,
    at real not null,
    graph text not null,
    libraries text not null
  );
  `;
