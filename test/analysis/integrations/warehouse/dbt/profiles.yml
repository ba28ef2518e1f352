ferry:
  target: "{{ env_var('FERRY_TARGET', 'dev') }}"
  outputs:
    dev:
      type: duckdb
      path: ferry.duckdb
      schema: dev
