{{ config(meta={'dagster': {'ref': {'name': 'crossings'}}}) }}
select * from {{ ref('takings') }} join {{ ref('crossings') }} using (day)
