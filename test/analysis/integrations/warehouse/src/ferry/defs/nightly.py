from pathlib import Path

import dagster as dg
from dagster_dbt import (
    DagsterDbtTranslator,
    DagsterDbtTranslatorSettings,
    DbtProject,
    build_dbt_asset_selection,
    build_schedule_from_dbt_selection,
    dbt_assets,
    get_asset_key_for_model,
)

project = DbtProject(Path(__file__).parents[3] / "dbt")


class ByRelation(DagsterDbtTranslator):
    def __init__(self, top, **options):
        super().__init__(**options)
        self.top = top

    def get_asset_key(self, props):
        table = props.get("alias") or props["identifier"]
        return dg.AssetKey([self.top, props["database"], props["schema"], table])

    def get_group_name(self, props):
        return super().get_group_name(props) or props["path"].split("/")[0].split(".")[0]


class WithoutChecks(DagsterDbtTranslator):
    def get_asset_spec(self, manifest, unique_id, project):
        spec = super().get_asset_spec(manifest, unique_id, project)
        folder = manifest["nodes"].get(unique_id, {}).get("fqn", ["none"])[0]
        return spec.replace_attributes(key=spec.key.with_prefix(["copy", folder]))


@dbt_assets(
    manifest=project.manifest_path,
    select="+takings+ path:models/marts,regulars.v2+1 @forecast",
    exclude="no_negative_prices",
    dagster_dbt_translator=ByRelation("sql"),
)
def by_relation(): ...


@dbt_assets(
    manifest=project.manifest_path,
    selector="nightly",
    partitions_def=dg.DailyPartitionsDefinition("2025-01-01"),
    dagster_dbt_translator=WithoutChecks(DagsterDbtTranslatorSettings(enable_asset_checks=False)),
)
def nightly(): ...


@dg.asset(deps=[get_asset_key_for_model([by_relation], "top_riders")])
def newsletter(): ...


staging = dg.define_asset_job("staging", build_dbt_asset_selection([by_relation], "staging.*"))
tables = build_schedule_from_dbt_selection(
    [by_relation], "tables", "@daily", "config.materialized:table"
)
