/** The command line, started in a folder that has projects below it. */
import { expect, test } from "vitest";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const code = definitions(`
  class Order(dg.Config):
      id: int
  @dg.asset(key_prefix="shop")
  def orders(config: Order): note(config.id)
  @dg.asset_check(asset=orders)
  def is_complete(): return dg.AssetCheckResult(passed=False)
  defs = dg.Definitions(assets=[orders], asset_checks=[is_complete])`)["definitions.py"];

const westOnly = code.replace(
  "[orders]",
  '[orders, dg.asset(name="stock")(lambda: note("counted"))]',
);
const it = sharedProject({ "east/east.py": code, "west/west.py": westOnly });
const id = "9007199254740993";
const config = `{"ops": {"shop__orders": {"config": {"id": ${id}}}}}`;

test("the API keeps every digit of run config, and its run is found from the same folder", async () => {
  const serve = it.start(["serve", "-d", "east", "--http", "0"], { DAGLENS_TOKEN: "token" });
  try {
    await expect.poll(() => serve.output, { timeout: 200_000 }).toContain("ready");
    const query = `mutation($config: RunConfigData) { launchRun(executionParams: {
      selector: { repositoryLocationName: "east.py", repositoryName: "__repository__",
        jobName: "__ASSET_JOB", assetSelection: [{ path: ["shop", "orders"] }] },
      runConfigData: $config }) { __typename } }`;
    const answer = await fetch(/http:\S+/.exec(serve.output)![0], {
      method: "POST",
      headers: { authorization: "Bearer token", "content-type": "application/json" },
      body: `{"query": ${JSON.stringify(query)}, "variables": {"config": ${config}}}`,
    });
    expect(await answer.text()).toContain("LaunchRunSuccess");

    const { output } = await it.daglens("runs", "show");
    expect(it.read("east/out.txt")).toBe(`${id}\n`);
    expect(output).toContain("✓ shop/orders succeeded");
    expect(output).toMatch(/^! is_complete ran in .*, and a check failed$/m);
    expect((await it.daglens("runs", "-l", "west.py")).output).toMatch(/No runs yet in .*west/);
  } finally {
    serve.child.kill();
    await serve.exit;
    // The runners of both projects end by themselves.
    await expect.poll(() => it.processes()).toEqual([]);
  }
});

test("an asset is materialized in the code location that defines it", async () => {
  expect(await it.daglens("materialize", "--select", "stock")).toMatchObject({ code: 0 });
  expect(it.read("west/out.txt")).toBe("counted\n");
  await expect.poll(() => it.processes()).toEqual([]);
});

test("a code location that is in doubt, or is misspelt, is refused with the names", async () => {
  expect((await it.daglens("materialize", "--select", "*")).output).toContain(
    "east.py, west.py. Choose with --location.",
  );
  expect(await it.daglens("status")).toEqual({
    code: 2,
    output: "Choose a code location with --location, -f or -m. There are: east.py, west.py.\n",
  });
  expect((await it.daglens("runs", "-l", "wesst.py")).output).toContain("Did you mean west.py?");
});
