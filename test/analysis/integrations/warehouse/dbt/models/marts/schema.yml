models:
  - name: takings
    description: What was sold each day.
    data_tests:
      - unique:
          arguments:
            column_name: day || '-' || rider
    columns:
      - name: day
        quote: true
        data_tests:
          - not_null
          - between:
              arguments:
                bounds: [2025-01-01, 1.5, { upper: [true, null] }]
                strict: true
      - name: rider
        tests:
          - relationships:
              to: ref('stg_riders')
              field: id
              severity: error
          - accepted_values:
              name: rider_is_known
              values: [1, 2]
          - test_name: not_null
            config:
              enabled: false
  - name: regulars
    columns:
      - name: id
        data_tests: [unique]
      - name: name
        data_tests: [not_null]
    versions:
      - v: 1
        columns:
          - include: all
            exclude: [name]
      - v: 2
  - name: crossings
    meta:
      dagster:
        asset_key: [reports, crossings]
        owners: ["team:deck"]
    config:
      tags: report
  - name: old_takings
    columns:
      - name: day
        data_tests: [unique]
