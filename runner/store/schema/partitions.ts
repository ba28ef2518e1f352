export const partitionTables = `
  create table layouts (location text primary key, at real not null, json text not null);

  create table partition_sets (
    location text not null,
    id text not null,
    stamp text not null,
    keys text not null,
    primary key (location, id)
  );

  -- The parent's keys that one partition reads through a mapping.
  create table partition_reads (
    location text not null,
    link text not null,
    partition text not null,
    keys text not null,
    primary key (location, link, partition)
  ) without rowid;

  -- Cells name their partition by number, since a million numbers are read faster than texts.
  create table partition_keys (number integer primary key, partition text not null unique);

  -- The time of each cell's latest result, negated if that was a failure.
  create table cells (
    subject text not null,
    number integer not null,
    result integer not null,
    primary key (subject, number)
  ) without rowid;

  create table cell_attempts (
    subject text not null,
    partition text not null,
    run text not null,
    step text not null,
    -- Set for a materialization or a check's result, which the step's own end does not overrule.
    reported integer not null,
    backfill text,
    state text not null,
    at real not null,
    json text not null,
    primary key (subject, partition, run, step)
  ) without rowid;
  create index cell_attempts_by_backfill on cell_attempts (backfill, subject, state, at)
    where backfill is not null;
  create index failed_cell_attempts on cell_attempts (subject, partition, run)
    where state = 'failed';

  -- How far the Dagster instance's own record has been read.
  create table instance_cursor (id integer primary key check (id = 1), cursor text not null);
  create table wipes (asset text primary key, at real not null);

  create table backfills (
    number integer primary key,
    id text not null unique,
    json text not null,
    stages text not null
  );

  create table backfill_runs (
    backfill text not null,
    number integer not null,
    state text not null,
    plan text not null,
    -- Its latest run, and why that failed.
    run text,
    cause text,
    primary key (backfill, number)
  ) without rowid;
  create index backfill_runs_by_state on backfill_runs (backfill, state);
  `;
