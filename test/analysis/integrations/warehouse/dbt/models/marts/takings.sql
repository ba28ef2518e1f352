{{
  config(
    materialized='incremental',
    tags=['daily'],
    group='finance',
    post_hook="delete from {{ this }} where rider not in (select id from {{ ref('stg_riders') }})",
  )
}}
select {{ dbt.date_trunc('day', 'sold') }} as day, * from {{ ref('priced') }}
{% if is_incremental() %} where sold > (select max(day) from {{ this }}) {% endif %}
