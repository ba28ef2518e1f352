/** Tells observations from materializations, which the first format stored alike. */
export const observations = `
  alter table reports add column observed integer not null default 0;
  update reports set observed = 1, json = json_set(json, '$.observed', json('true'))
  where name = '' and (asset, partition, at) in (
    select json ->> 'asset', coalesce(json ->> 'partition', ''), at from events
    where not chatter and json ->> 'type' in ('observed', 'materialized')
    group by 1, 2, 3 having min(json ->> 'type') = 'observed');
  create index builds_by_time on reports (asset, at) where name = '' and not observed;

  -- Other tools' reports are marked as the instance is read again.
  delete from instance_cursor;
  `;
