name: ferry
version: "1.0"
profile: ferry
flags:
  send_anonymous_usage_stats: false
vars:
  ports: [north, south]
  with_refunds: false
  ferry:
    fares: "{{ ref('fares') }}"
seeds:
  +schema: static
models:
  ferry:
    +tags: ferry
    staging:
      +materialized: view
      +tags: [staging]
      +meta:
        dagster:
          group: staging
    marts:
      +materialized: table
      +schema: "{{ env_var('MART_SCHEMA', 'marts') }}"
      retired:
        +enabled: "{{ (target.name == 'prod') | as_bool }}"
data_tests:
  ferry:
    marts:
      +severity: warn
