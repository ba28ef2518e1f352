from pathlib import Path

import dagster as dg
import yaml

from ...common import Table, Warehouse, daily


def build(table):
    options = {"group_name": "raw"}
    if table.partitioned:
        options["partitions_def"] = daily

    @dg.asset(key=table.key, **options)
    def load(context: dg.AssetExecutionContext, warehouse: Warehouse): ...

    @dg.asset_check(asset=load, name=f"{table.name}_not_empty")
    def check(): ...

    return [load, check]


with open(Path(__file__).parents[2] / "tables.yaml") as file:
    tables = [Table(**row) for row in yaml.safe_load(file)["tables"]]

assets = [each for table in tables for each in build(table)]


@dg.asset(group_name="raw")
def joined(customers): ...
