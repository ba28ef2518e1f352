type: dagster.PythonScriptComponent
attributes:
  execution:
    path: sync.py
  assets:
    - key: synced/shelves
      group_name: synced
    - key: shelf_report
      deps: [synced/shelves]
post_processing:
  assets:
    - target: "key:shelf_report"
      attributes:
        group_name: reports
---
type: shop.components.Mirror
attributes:
  specs:
    - key: mirror/shelves
      deps: [synced/shelves]
