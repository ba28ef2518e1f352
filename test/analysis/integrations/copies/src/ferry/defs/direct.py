from pathlib import Path

from dagster_sling import DagsterSlingTranslator, sling_assets


class Translator(DagsterSlingTranslator):
    def get_asset_spec(self, stream_definition):
        spec = super().get_asset_spec(stream_definition)
        return spec.replace_attributes(deps=[], tags={"stream": spec.key.path[-1]})


@sling_assets(replication_config=Path(__file__).parent / "copies" / "replication.yaml")
def from_file(): ...


@sling_assets(
    replication_config={"streams": {"crew.Shifts": {"sql": "select 1"}}},
    dagster_sling_translator=Translator(target_prefix="staff"),
)
def from_dict(): ...
