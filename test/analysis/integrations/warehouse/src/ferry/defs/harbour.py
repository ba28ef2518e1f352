import dagster as dg
import dlt
from dagster_dlt import DagsterDltTranslator, dlt_assets

from .loads import sources


class Translator(DagsterDltTranslator):
    def get_asset_spec(self, data):
        spec = super().get_asset_spec(data)
        return spec.replace_attributes(key=dg.AssetKey(["api", data.resource.table_name]))

    def get_group_name(self, resource):
        return "child" if resource.is_transformer else "parent"


@dlt_assets(
    dlt_source=sources.fleet_source().with_resources("vessels", "hidden"),
    dlt_pipeline=dlt.pipeline("plain", destination=dlt.destinations.duckdb("plain.duckdb")),
    group_name="plain",
)
def plain(): ...


@dlt_assets(
    dlt_source=sources.timetable(),
    dlt_pipeline=sources.pipeline,
    dagster_dlt_translator=Translator(),
)
def translated(): ...
