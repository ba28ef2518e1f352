{% set parts = ['tickets', 'riders'] %}
-- depends_on: {{ ref('weather', 'forecast') }}
{% for part in parts %}select 1 from {{ ref('stg_' ~ part) }};{% endfor %}
