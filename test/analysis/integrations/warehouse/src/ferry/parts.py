from dataclasses import dataclass
from typing import Annotated, Optional

import dagster as dg
from dagster_dbt import DbtProjectComponent


@dataclass
class Layered(DbtProjectComponent):
    layer: str = "plain"

    def get_asset_spec(self, manifest, unique_id, project):
        spec = super().get_asset_spec(manifest, unique_id, project)
        kind = self.get_resource_props(manifest, unique_id)["resource_type"]
        return spec.merge_attributes(tags={"layer": self.layer, "node": kind})


class Column(dg.Model, dg.Resolvable):
    name: str


def shouted(context, text):
    return context.resolve_value(text).upper()


class Export(dg.Component, dg.Model, dg.Resolvable):
    name: Annotated[str, dg.Resolver(shouted)]
    columns: list[Column]
    copies: int = 1
    spec: Optional[dg.ResolvedAssetSpec] = None

    @staticmethod
    @dg.template_var
    def company():
        return "ferry"

    def build_defs(self, context):
        names = [f"{self.name}_{each.name}_{self.copies + 1}" for each in self.columns]
        return dg.Definitions(assets=[*map(dg.AssetSpec, names), self.spec])
