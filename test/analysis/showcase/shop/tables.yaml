tables:
  - name: orders
    partitioned: true
  - name: customers
