import { expect, test } from "vitest";
import { knownSchemas } from "../../language-server/analysis/components/known-schemas.ts";
import { dbtProject, parseByHand, withDbt } from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { expectAgreement, expectKnownSchema, filesIn } from "./agreement.ts";

test("dbt, dlt and templates are read from source as Dagster loads them", async () => {
  const ferry = project(filesIn("integrations/warehouse"), withDbt);
  const { assets, checks, components } = await expectAgreement(ferry);

  expect([assets.length, checks.length]).toEqual([55, 14]);
  for (const type of ["dagster_dbt.DbtProjectComponent", "dagster_dlt.DltLoadCollectionComponent"])
    expectKnownSchema(type, components!.find((each) => each.type === type)!.schema);
});

test("a manifest tells what source cannot, until the model is edited, and may stand alone", async () => {
  const shop = project(
    {
      ...dbtProject({
        a: "select 1",
        b: "{% if flags.WHICH %} select * from {{ ref('a') }} {% endif %}",
      }),
      ...definitions(`
        from dagster_dbt import DagsterDbtTranslator, dbt_assets
        class Translator(DagsterDbtTranslator):
            def get_group_name(self, props): return props["access"]
        @dbt_assets(manifest="dbt/target/manifest.json", dagster_dbt_translator=Translator())
        def models(): ...
        defs = dg.Definitions(assets=[models])`),
    },
    withDbt,
  );
  const b = async () => JSON.parse((await shop.daglens("graph", "--json")).output).assets[1];
  expect(await b()).toMatchObject({ deps: [], unread_deps: true });

  await parseByHand(shop);
  const known = {
    key: "b",
    deps: ["a"],
    group: "protected",
    partitions: null,
    materializable: true,
  };
  expect(await b()).toEqual(known);
  shop.edit("dbt/models/b.sql", "flags.WHICH", "not flags.WHICH");
  expect(await b()).toMatchObject({ deps: [], unread_deps: true });
  shop.remove("dbt/dbt_project.yml", "dbt/models");
  expect(await b()).toEqual(known);
});

test("the schemas of Dagster's own components are those of the installed one", async () => {
  const types = [...knownSchemas.keys()].filter((type) => type.startsWith("dagster."));
  const printed = await project({}).script(
    `
    import dagster, json, sys
    print(json.dumps([eval(name).get_model_cls().model_json_schema() for name in sys.argv[1:]]))`,
    ...types,
  );
  const schemas: unknown[] = JSON.parse(printed);
  for (const [index, type] of types.entries()) expectKnownSchema(type, schemas[index]);
});

test("after a load, a library's component is checked against its own schema", async () => {
  const shop = project({
    "pyproject.toml": '[tool.dagster]\nmodule_name = "definitions"',
    "definitions.py":
      'import dagster as dg, shop.defs\ndefs = dg.load_defs(shop.defs, project_root=".")',
    "shop/__init__.py": "",
    "shop/defs/__init__.py": "",
    "shop/defs/stock/defs.yaml": "type: shelving.Shelf\nattributes:\n  table: stock\n",
    "../site-packages/shelving.py": `import dagster as dg
class Shelf(dg.Component, dg.Model, dg.Resolvable):
    table: str
    def build_defs(self, context): return dg.Definitions(assets=[dg.AssetSpec(self.table)])`,
  });
  shop.env.PYTHONPATH = `${shop.scratch}/site-packages`;
  await shop.succeed("graph", "--loaded");
  delete shop.env.PYTHONPATH;
  shop.edit("shop/defs/stock/defs.yaml", "table:", "tabel:");

  expect(await shop.daglens("check")).toMatchObject({
    code: 1,
    output: expect.stringContaining("Did you mean `table`?"),
  });
});
