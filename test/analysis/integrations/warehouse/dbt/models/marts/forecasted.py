def model(dbt, session):
    dbt.config(tags=["python"], schema="science")
    return dbt.ref("takings").union(dbt.source("raw", "refunds"))
