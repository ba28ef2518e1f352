type: ferry.parts.Export
attributes:
  name: "{{ company }}_{{ env.REGION or 'all' }}"
  copies: "{{ 1 + 1 }}"
  columns:
    - name: "{% if company == 'ferry' %}deck{% else %}road{% endif %}"
  spec:
    key: "exports/{{ company | title }}"
    deps: [dw/top_riders]
    automation_condition: "{{ dg.AutomationCondition.eager() }}"
    partitions_def: "{{ dg.DailyPartitionsDefinition(start_date='2025-01-01') }}"
---
type: dagster.PythonScriptComponent
attributes:
  execution: { path: ../../parts.py }
  assets:
    - key: "{{ env('LAYER', default='gold') }}/script"
  checks:
    - { name: has_rows, asset: gold/script }
