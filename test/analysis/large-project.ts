/** Writes a project of any size, in the styles that real ones mix: five assets to a file. */

const shared = `import dagster as dg

daily = dg.DailyPartitionsDefinition(start_date="2025-01-01")


class Warehouse(dg.ConfigurableResource):
    path: str


class Limits(dg.Config):
    rows: int = 100


def table_asset(name, upstream, group):
    @dg.asset(name=f"{name}_table", deps=[upstream], group_name=group)
    def table(context: dg.AssetExecutionContext, warehouse: Warehouse):
        context.log.info(f"Writing {name} to {warehouse.path}")

    return table
`;

const definitions = `import dagster as dg

from shop import assets
from shop.shared import Warehouse

defs = dg.Definitions(
    assets=dg.load_assets_from_package_module(assets),
    resources={"warehouse": Warehouse(path="shop.db")},
    jobs=[dg.define_asset_job("first_team", selection=dg.AssetSelection.groups("team_0"))],
)
`;

const filesPerTeam = 50;

export function moduleOf(index: number) {
  const team = `team_${Math.floor(index / filesPerTeam)}`;
  const text = `import dagster as dg

from shop.shared import Limits, Warehouse, daily, table_asset

GROUP = "${team}"


@dg.asset(group_name=GROUP, partitions_def=daily)
def raw_${index}(context: dg.AssetExecutionContext, warehouse: Warehouse) -> list[int]:
    """One day of source ${index}."""
    context.log.info(f"Reading {context.partition_key} from {warehouse.path}")
    return [number * 2 for number in range(10)]


@dg.asset(group_name=GROUP, partitions_def=daily)
def clean_${index}(config: Limits, raw_${index}: list[int]) -> list[int]:
    return [row for row in raw_${index} if row > 0][: config.rows]


@dg.asset(group_name=GROUP, deps=[clean_${index}, "raw_${index >> 1}"])
def summary_${index}() -> dg.MaterializeResult:
    return dg.MaterializeResult(metadata={"rows": ${index}})


tables = [table_asset(f"{side}_${index}", summary_${index}, GROUP) for side in ("left", "right")]
`;
  return { team, path: `shop/assets/${team}/source_${index}.py`, text };
}

export function largeProject(fileCount: number): Record<string, string> {
  const modules = Array.from({ length: fileCount }, (_, index) => moduleOf(index));
  return {
    "pyproject.toml": '[tool.dagster]\nmodule_name = "shop.definitions"\n',
    "shop/__init__.py": "",
    "shop/shared.py": shared,
    "shop/definitions.py": definitions,
    "shop/assets/__init__.py": "",
    ...Object.fromEntries(modules.map(({ team }) => [`shop/assets/${team}/__init__.py`, ""])),
    ...Object.fromEntries(modules.map(({ path, text }) => [path, text])),
  };
}
