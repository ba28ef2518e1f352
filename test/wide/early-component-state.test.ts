import { expect, test } from "vitest";
import { componentProject, graphOf } from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";

test("a component with state loads in Dagster 1.11, where its settings have other names", async () => {
  const it = project(
    {
      ...componentProject({ tables: "type: shop.tables.Tables" }),
      "src/shop/tables.py": dedent(`
        import dagster as dg
        from dagster.components.component.state_backed_component import StateBackedComponent
        from dagster.components.utils.defs_state import DefsStateConfig, DefsStateConfigArgs

        class Tables(StateBackedComponent):
            @property
            def defs_state_config(self):
                return DefsStateConfig.from_args(DefsStateConfigArgs.local_filesystem(), "Tables")

            def write_state_to_path(self, state_path): ...

            def build_defs_from_state(self, context, state_path):
                return dg.Definitions(assets=[dg.AssetSpec("orders")])`),
    },
    { environment: "dagster-1.11" },
  );
  it.edit("src/shop/definitions.py", "path_within_project", "project_root");
  expect((await graphOf(it)).assets).toMatchObject([{ key: "orders" }]);
});
