/** Each listed library, really installed, passes its trial and gives steps what Dagster would. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { root } from "../../scripts/setup/checkout.ts";
import { testPython } from "../../scripts/setup/python.ts";
import { testDuckDb } from "../runner/duckdb.ts";
import { project, sharedProject } from "../support/fixtures.ts";
import { dedent, definitions, type Project } from "../support/project.ts";

const listing = "from daglens_worker.sharing.libraries import LISTED; print(*sorted(LISTED))";
const listed = execFileSync(testPython(), ["-B", "-c", listing], {
  cwd: join(root, "runner", "worker"),
  encoding: "utf8",
})
  .trim()
  .split(" ");

const env = {
  AWS_EC2_METADATA_DISABLED: "true",
  DBT_SEND_ANONYMOUS_USAGE_STATS: "false",
  RUNTIME__DLTHUB_TELEMETRY: "false",
};

/** Two steps, one after the other, each of which notes the value of `expression`. */
async function run(scratch: Project, prelude: string, expression: string) {
  scratch.remove("out.txt");
  const step = (name: string, deps = "") =>
    `@dg.asset(deps=[${deps}])\ndef ${name}(): note(${expression})`;
  scratch.write(definitions([dedent(prelude), step("first"), step("second", "first")].join("\n")));
  const { summary, steps, fork } = await scratch.run("*");
  expect(steps.map(({ error }) => error)).toEqual([undefined, undefined]);
  expect(summary.state).toBe("succeeded");
  const printed = (await scratch.events(summary.id)).filter(({ type }) => type === "printed");
  expect(JSON.stringify(printed)).not.toMatch(/Exception ignored|Traceback/);
  return { ...fork, notes: scratch.notes() };
}

describe("at their newest", () => {
  const scratch = sharedProject({}, { environment: "libraries", env });

  // Its first import in a new home writes what later ones read, so that one is rightly not shared.
  beforeAll(() => scratch.script("import matplotlib.pyplot"));

  test.each(listed)("%s is shared", async (name) => {
    const { point, reason, notes } = await run(scratch, `import ${name}`, `${name}.__name__`);
    expect(point, reason).toBe("code");
    expect(notes).toEqual([name, name]);
  });

  /** The second run finds the library imported ahead. */
  async function twice(prelude: string, expression: string) {
    const runs = [await run(scratch, prelude, expression), await run(scratch, prelude, expression)];
    for (const { point, reason } of runs) expect(point, reason).toBe("code");
    return runs.flatMap(({ notes }) => notes);
  }

  test.each([
    ["import torch", "torch.nn.Linear(4, 1).weight.tolist()"],
    ["import torch", "torch.randperm(99).tolist()"],
    ["import numpy.random", "numpy.random.rand()"],
    ["import scipy.stats", "scipy.stats.norm.rvs()"],
    ["import pandas", "pandas.Series(range(99)).sample(9).tolist()"],
    ["import polars", "polars.Series(range(99)).shuffle().to_list()"],
    ["import duckdb", "duckdb.sql('select uuid()').fetchall()"],
    ["import faker", "faker.Faker().sha256()"],
    ["import sklearn.utils", "sklearn.utils.shuffle(list(range(99)))"],
    ["import networkx", "networkx.gnp_random_graph(20, 0.5).edges"],
    ["from cryptography.fernet import Fernet", "Fernet.generate_key()"],
  ])("after `%s`, %s differs in each step and run", async (prelude, expression) => {
    expect(new Set(await twice(prelude, expression)).size).toBe(4);
  });

  test.each([
    [
      "import polars as pl",
      "pl.LazyFrame({'a': range(99_999)}).sum().collect().item()",
      "4999850001",
    ],
    ["import torch", "(torch.ones(500, 500) @ torch.ones(500, 500)).max().item()", "500.0"],
    [
      `import boto3
def signed():
    s3 = boto3.client("s3", aws_access_key_id="a", aws_secret_access_key="b")
    return s3.generate_presigned_url("get_object", {"Bucket": "logs", "Key": "k"})`,
      "'Signature=' in signed()",
      "True",
    ],
    [
      `import concurrent.futures, grpc
def echo():
    server = grpc.server(concurrent.futures.ThreadPoolExecutor(1))
    handlers = {"Say": grpc.unary_unary_rpc_method_handler(lambda said, _: said)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Echo", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with grpc.insecure_channel(f"127.0.0.1:{port}", [("grpc.enable_http_proxy", 0)]) as channel:
        return channel.unary_unary("/Echo/Say")(b"hello", timeout=30).decode()`,
      "echo()",
      "hello",
    ],
    [
      `from dagster_snowflake import SnowflakeResource
WAREHOUSE = SnowflakeResource(account="a", user="u", password=dg.EnvVar("HOME"))`,
      "WAREHOUSE.account",
      "a",
    ],
  ])("a step works with `%s`", async (prelude, expression, value) => {
    expect(await twice(prelude, expression)).toEqual(Array(4).fill(value));
  });

  test("a seed that the import gives torch holds in every step", async () => {
    const { notes } = await run(
      scratch,
      "import torch; torch.manual_seed(1)",
      "torch.rand(1).item()",
    );
    expect(notes).toEqual(["0.7576315999031067", "0.7576315999031067"]);
  });

  test("the selection of dbt models is shared", async () => {
    scratch.write({
      "shop/dbt_project.yml": "name: shop\nprofile: shop\n",
      "shop/profiles.yml": "shop: {target: dev, outputs: {dev: {type: duckdb}}}\n",
      "shop/models/orders.sql": "select 1 as id",
    });
    await scratch.runPython(
      "-m",
      "dbt.cli.main",
      "parse",
      "--project-dir=shop",
      "--profiles-dir=shop",
    );
    const prelude = `
      from dagster_dbt import dbt_assets
      def models():
          @dbt_assets(manifest="shop/target/manifest.json", select="orders")
          def built(): ...
          return [key.to_user_string() for key in built.keys]
      MODELS = models()`;
    expect(await twice(prelude, "MODELS")).toEqual(Array(4).fill("['orders']"));
  });
});

test("Polars 1.44 is named as the cause, and each step imports it anew", async () => {
  const scratch = project({}, { environment: "polars-1" });
  for (let turn = 0; turn < 2; turn += 1) {
    expect(await run(scratch, "import polars", "polars.Series([1, 2]).sum()")).toMatchObject({
      point: "dagster",
      reason: expect.stringContaining("polars keeps a forked process from ending"),
      place: { code: "import polars" },
      notes: ["3", "3"],
    });
  }
});

describe("DuckDB 1", () => testDuckDb("polars-1"));
