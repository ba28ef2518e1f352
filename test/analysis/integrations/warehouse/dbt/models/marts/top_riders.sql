{{ config(schema=none, alias='top') }} select * from {{ ref('regulars') }}
