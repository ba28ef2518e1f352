/** A project of real shape and any size: config classes, a resource, pandas, and some partitions. */

const assetsPerModule = 25;

export const nameOf = (index: number) => `table_${index}`;

/** Every tenth module is partitioned by day. Within a module, each asset reads the one before it. */
function moduleOf(number: number) {
  const isPartitioned = number % 10 === 9;
  const assets = Array.from({ length: assetsPerModule }, (_, place) => {
    const index = number * assetsPerModule + place;
    const options = [`group_name="area_${number}"`];
    if (place > 0) options.push(`deps=["${nameOf(index - 1)}"]`);
    if (isPartitioned) options.push("partitions_def=days");
    return `
class Table${index}Config(dg.Config):
    limit: int = ${10 + place}
    label: str = "rows"


@dg.asset(${options.join(", ")})
def ${nameOf(index)}(config: Table${index}Config, store: Store) -> dg.MaterializeResult:
    """One table of the warehouse."""
    frame = pd.DataFrame({"id": range(config.limit)})
    store.save("${nameOf(index)}", "edition 0")
    return dg.MaterializeResult(metadata={config.label: len(frame)})
`;
  });
  return `import dagster as dg\nimport pandas as pd\n\nfrom warehouse.shared import Store, days\n\n${assets.join("\n")}`;
}

export function warehouse(assets: number): Record<string, string> {
  const modules = Array.from({ length: assets / assetsPerModule }, (_, number) => [
    `warehouse/tables/area_${number}.py`,
    moduleOf(number),
  ]);
  return {
    ...Object.fromEntries(modules),
    "warehouse/__init__.py": "",
    "warehouse/tables/__init__.py": "",
    "warehouse/shared.py": `import time
from pathlib import Path

import dagster as dg

days = dg.DailyPartitionsDefinition("2025-01-01", end_date="2026-01-01")


class Store(dg.ConfigurableResource):
    folder: str

    def save(self, name: str, text: str) -> None:
        Path(self.folder, "out.txt").write_text(f"{time.time()} {name} {text}")
`,
    "definitions.py": `import dagster as dg

from warehouse import tables
from warehouse.shared import Store


@dg.sensor(asset_selection=["table_0"], minimum_interval_seconds=1)
def idle():
    return dg.SkipReason("Nothing is new.")


defs = dg.Definitions(
    assets=dg.load_assets_from_package_module(tables),
    resources={"store": Store(folder=".")},
    sensors=[idle],
)
`,
  };
}
