import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { componentProject, graphOf, materialize } from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { dedent, type Project } from "../support/project.ts";

/** A component with an asset for each word of what `fetch` gives. */
function withTables(
  fetch: string,
  storage = "local_filesystem",
  ifMissing = "return dg.Definitions()",
) {
  return project({
    ...componentProject({ tables: "type: shop.tables.Tables" }),
    "src/shop/defs/own.py": "import dagster as dg\n@dg.asset\ndef own(): ...",
    "src/shop/tables.py": dedent(`
      from pathlib import Path
      from urllib.request import urlopen
      import dagster as dg
      from dagster.components import DefsStateConfig, DefsStateConfigArgs

      class Tables(dg.StateBackedComponent):
          @property
          def defs_state_config(self):
              return DefsStateConfig.from_args(DefsStateConfigArgs.${storage}(), default_key="Tables")

          def write_state_to_path(self, state_path):
              state_path.write_text(${fetch})
              with open("out.txt", "a") as out:
                  out.write("refreshed\\n")

          def build_defs_from_state(self, context, state_path):
              if state_path is None:
                  ${ifMissing}
              return dg.Definitions(assets=[dg.AssetSpec(name) for name in state_path.read_text().split()])`),
  });
}

async function service() {
  const state = { tables: "orders", requests: 0, fetch: "" };
  const server = createServer((_, response) => {
    state.requests += 1;
    response.end(state.tables);
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  state.fetch = `urlopen("http://127.0.0.1:${port}").read().decode()`;
  return state;
}

const keysOf = async (it: Project) => (await graphOf(it)).assets.map(({ key }) => key);

test.for(["local_filesystem", "versioned_state_storage"])(
  "a service is asked only on request, and its state in %s shows its age",
  async (storage) => {
    const remote = await service();
    const it = withTables(remote.fetch, storage);
    expect((await materialize(it, "own")).notices).toEqual([
      expect.stringMatching(/Tables was never refreshed.*`daglens refresh`/),
    ]);
    expect((await it.daglens("materialize", "orders")).output).toMatch(
      /"orders".* Tables has no state yet/,
    );
    expect(remote.requests).toBe(0);

    expect((await it.daglens("refresh")).output).toMatch(/Tables +refreshed just now +on request/);
    remote.tables = "orders refunds";
    expect(await keysOf(it)).toEqual(["orders", "own"]);
    expect((await materialize(it, "own")).notices).toEqual([
      expect.stringContaining("Tables was refreshed just now"),
    ]);
    await it.succeed("refresh", "--list");
    expect(await it.daglens("refresh", "Table")).toMatchObject({
      code: 2,
      output: expect.stringContaining("Did you mean Tables?"),
    });
    expect(remote.requests).toBe(1);

    await it.succeed("refresh", "Tables");
    expect(await keysOf(it)).toEqual(["orders", "own", "refunds"]);
  },
);

test("a component that cannot do without its state says how to fetch it", async () => {
  const it = withTables((await service()).fetch, "local_filesystem", "raise ValueError('None')");
  expect(await it.daglens("materialize", "own")).toMatchObject({
    code: 2,
    output: expect.stringMatching(/Tables cannot make its definitions .*`daglens refresh`/),
  });
  await it.succeed("refresh");
  expect(await keysOf(it)).toEqual(["orders", "own"]);
});

test("state that comes from the project's files follows them", async () => {
  const it = withTables(`" ".join(each.read_text() for each in Path("lists").iterdir())`);
  it.write({ "lists/a.txt": "orders" });
  expect(await keysOf(it)).toEqual(["orders", "own"]);

  it.write({ "lists/a.txt": "orders", "other.txt": "" });
  expect((await materialize(it, "own")).notices).toEqual([]);
  expect(it.notes()).toHaveLength(1);

  it.write({ "lists/a.txt": "sales" });
  expect(await keysOf(it)).toEqual(["own", "sales"]);
  it.write({ "lists/b.txt": "refunds" });
  expect(await keysOf(it)).toEqual(["own", "refunds", "sales"]);

  it.write({ "lists/folder/c.txt": "" });
  expect(await it.daglens("materialize", "own")).toMatchObject({
    code: 2,
    output: expect.stringMatching(/IsADirectoryError.*tables\.py:12/),
  });
});

test("any mistake in a defs.yaml is placed in it, unless the component's own code raised", async () => {
  const it = withTables("''", "local_filesystem");
  const refusalOf = async (yaml: string) => {
    it.write({ "src/shop/defs/tables/defs.yaml": `# Tables.\n${yaml}` });
    return (await it.daglens("materialize", "own")).output;
  };
  expect(await refusalOf("type: dagster.Nope")).toMatch(/`Nope`.*tables\/defs\.yaml:2\)/);
  expect(await refusalOf("type: a\n  b: [")).toMatch(/ScannerError.*tables\/defs\.yaml:3\)/);
  expect(await refusalOf("type: dagster.DefsFolderComponent\npostprocessing: {}")).toMatch(
    /postprocessing: Extra inputs.*tables\/defs\.yaml:3\)/,
  );
  it.edit("src/shop/tables.py", "assets=[", "assets=[1 / 0] + [");
  expect(await refusalOf("type: shop.tables.Tables")).toMatch(/ZeroDivisionError.*tables\.py:19\)/);
});
