from dataclasses import dataclass

from dagster import ConfigurableResource, DailyPartitionsDefinition, StaticPartitionsDefinition

daily = DailyPartitionsDefinition(start_date="2025-01-01")
regions = StaticPartitionsDefinition(["eu", "us"])


class Warehouse(ConfigurableResource):
    path: str = "shop.db"


@dataclass
class Table:
    name: str
    partitioned: bool = False

    @property
    def key(self):
        return ["raw", self.name]
