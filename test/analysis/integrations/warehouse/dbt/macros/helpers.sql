{% macro all_ports(prefix, ports=var('ports')) %}
  {% for port in ports %}
    select * from {{ source('raw', prefix ~ '_' ~ port) }} {{ 'union all' if not loop.last }}
  {% endfor %}
{% endmacro %}

{% macro quoted(names) %}
  {% set result = [] %}
  {% for name in names %}{% do result.append(adapter.quote(name)) %}{% endfor %}
  {{ return(result | join(', ')) }}
{% endmacro %}

{% macro riders() %}{{ return(adapter.dispatch('riders')()) }}{% endmacro %}
{% macro default__riders() %}{{ ref('fares') }}{% endmacro %}
{% macro duckdb__riders() %}{{ ref('stg_riders') }}{% endmacro %}

{% macro generate_schema_name(custom_schema_name, node) -%}
  {%- if custom_schema_name is none -%}
    {{ target.schema }}
  {%- else -%}
    {{ custom_schema_name | trim | upper }}
  {%- endif -%}
{%- endmacro %}

{% test between(model, column_name, bounds, strict=false) %}select 1 from {{ model }}{% endtest %}
