{% snapshot rider_history %}
{{ config(target_schema='past', unique_key='id', strategy='check', check_cols='all') }}
select * from {{ ref('stg_riders') }}
{% endsnapshot %}
