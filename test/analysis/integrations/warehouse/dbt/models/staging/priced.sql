{{ config(materialized='ephemeral') }}
select * from {{ ref('stg_tickets') }} join {{ var('fares') }} using (class)
