{{ all_ports('tickets') }}
{% if var('with_refunds') %} union all select * from {{ source('raw', 'refunds') }} {% endif %}
