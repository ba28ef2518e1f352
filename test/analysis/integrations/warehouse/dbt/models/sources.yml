sources:
  - name: raw
    schema: landing
    config:
      tags: [landing]
    tables:
      - name: tickets_north
        columns:
          - name: id
            data_tests: [unique]
      - name: tickets_south
      - name: refunds
      - name: riders
        config:
          meta:
            dagster:
              asset_key: [harbour, riders]
groups:
  - name: finance
    owner:
      email: finance@example.com
