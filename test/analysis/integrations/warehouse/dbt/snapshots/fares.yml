snapshots:
  - name: fare_history
    relation: ref('fares')
    config: { schema: past, unique_key: class, strategy: check, check_cols: all }
