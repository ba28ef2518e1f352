/** Records what each asset and partition was last built from, in place of its function's text. */
export const buildTables = `
  -- The latest materialization. Its inputs were read from read_at on, and its data is as it has been
  -- since changed_at. prior_changed_at is that of the one before, for another tool's that comes late.
  create table builds (
    asset text not null,
    number integer not null,
    at integer not null,
    read_at integer not null,
    changed_at integer not null,
    -- Null for another tool's, until the code is next seen.
    basis integer,
    digest text,
    prior_changed_at integer,
    primary key (asset, number)
  ) without rowid;
  create index builds_by_basis on builds (basis);

  create table bases (
    id integer primary key autoincrement,
    -- Set until its code key is known.
    open integer not null,
    json text not null unique
  );
  create index open_bases on bases (id) where open;
  create index bases_with_files on bases (id) where json -> '$.config.files' is not null;

  -- Both lists are JSON: the ids of its own parts, and the hashes of the keys that it shares.
  create table code_keys (hash text primary key, own text not null, shared text not null) without rowid;
  create table code_parts (id integer primary key, json text not null unique);

  -- The code location in full, where the older column has only its id.
  alter table snapshots add column site text;

  insert or ignore into partition_keys (partition)
  select distinct partition from reports where name = '' and not observed;

  insert into builds (asset, number, at, read_at, changed_at)
  select asset, number, max(at), max(at), max(at) from (
    select asset, number, cast(at as integer) at from reports join partition_keys using (partition)
    where name = '' and not observed
    union all
    select subject ->> 1, number, result from cells
    where result > 0 and subject ->> 0 = 'asset' and json_array_length(subject) = 2)
  group by asset, number;

  create temporary table inherited as
  select asset, since,
    json_object('code', json_object('state', 'inherited', 'file', file, 'text', text)) latest,
    json_object('code', json_object('state', 'doubted', 'file', file)) earlier
  from code;
  create index temp.inherited_by_asset on inherited (asset);
  insert or ignore into bases (open, json)
  select 1, latest from inherited union all select 0, earlier from inherited where since > 0;
  update builds set basis = (
    select id from inherited join bases on json = iif(builds.at < since, earlier, latest)
    where asset = builds.asset);
  drop table inherited;
  drop table code;
  `;
