{% macro latest() %}{{ return(ref('forecast')) }}{% endmacro %}
