/** Which imports are shared, and what the user is told of the others. */
import { expect, test } from "vitest";
import { sharedProject } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";

const scratch = sharedProject({
  "settings.yaml": "tables: [a, b]\n",
  "site-packages/stamper/__init__.py": "import time\nLOADED = time.time()\n",
  "site-packages/units.py": "import re\nUNITS = re.split(',', 'm,kg')\n",
});

const steps = `
@dg.asset
def first(): open("result.txt", "w").close()
@dg.asset(deps=[first])
def second(): ...
`;

async function forkAfter(prelude: string) {
  scratch.remove("result.txt");
  scratch.write({ "definitions.py": `import dagster as dg\n${dedent(prelude)}\n${steps}` });
  const { summary, fork } = await scratch.run("first*");
  expect(summary.state).toBe("succeeded");
  return fork;
}

test.for(
  Object.entries({
    "listed libraries": "import duckdb, polars, requests; from sklearn import cluster",
    "an unlisted library that only computes":
      "import sys; sys.path.append('site-packages'); import units",
    "variables set before a library": "import os; os.environ['THREADS'] = '1'; import duckdb",
    "dotenv, loggers and YAML": `
      import logging, os, yaml
      from pathlib import Path
      from dotenv import load_dotenv
      load_dotenv()
      logging.basicConfig(handlers=[logging.FileHandler("app.log"), logging.StreamHandler()])
      log, own = dg.get_dagster_logger(), logging.getLogger(__name__)
      with open(Path(__file__).parent / "settings.yaml") as file:
          TABLES = [os.getenv("SCHEMA", "dev") + name for name in yaml.safe_load(file)["tables"]]`,
    "models whose factories are not used": `
      import dataclasses, datetime, enum, typing, uuid, pydantic
      class Level(str, enum.Enum): low = enum.auto()
      class Point(typing.NamedTuple): x: int
      class Options(dg.Config):
          at: str = pydantic.Field(default_factory=datetime.datetime.now, description="When")
      @dataclasses.dataclass(frozen=True)
      class Batch:
          id: object = dataclasses.field(default_factory=uuid.uuid4)
      KNOWN = Batch(id=Point(1)._replace(x=2)), Options(at=Level("1").name)`,
    "tables, commands and functions that are only kept": `
      import dataclasses, datetime, functools, click, requests, sqlalchemy as sa, urllib3
      now = datetime.datetime.now
      at = sa.Column("at", sa.DateTime, default=now, server_default=sa.func.now())
      @dataclasses.dataclass
      class Source: read: object
      READERS = dict(web=Source(requests.get)).get("file", functools.lru_cache(1)(requests.get))
      urllib3.disable_warnings()
      @click.command()
      @click.option("--day")
      def main(day): ...`,
    "definitions of every kind": `
      from dagster_duckdb import DuckDBResource
      days = dg.DailyPartitionsDefinition("2025-01-01", timezone="Europe/Oslo")
      colours = dg.StaticPartitionsDefinition(["red"])
      class Store(dg.ConfigurableResource): url: str = "here"
      @dg.asset(partitions_def=days, automation_condition=dg.AutomationCondition.eager())
      def daily(): ...
      @dg.op(retry_policy=dg.RetryPolicy(1), tags={"keys": colours.get_partition_keys()})
      def work(): ...
      @dg.job
      def chores(): work.alias("again")()
      refresh = dg.define_asset_job("refresh", dg.AssetSelection.assets(daily).downstream())
      @dg.sensor(job=chores)
      def watch(): ...
      @dg.definitions
      def defs():
          resources = {"db": DuckDBResource(database=dg.EnvVar("DB")), "store": Store()}
          schedule = dg.build_schedule_from_partitioned_job(refresh)
          return dg.Definitions.merge(
              dg.Definitions([first, second, daily], [schedule], [watch], [chores, refresh]),
              dg.Definitions(resources=resources),
          )`,
  }),
)("steps share an import of %s", async ([, prelude]) => {
  // The second run has the libraries imported ahead.
  for (let turn = 0; turn < 2; turn++) {
    const { point, reason, ...cost } = await forkAfter(prelude);
    expect([point, cost], reason).toEqual(["code", {}]);
  }
});

test.for([
  ["import duckdb, uuid; batch = uuid.uuid4()", "libraries", /the code calls uuid\.uuid4\(\)/],
  ["import os, time; os.environ['A'] = str(time.time()); import duckdb", "dagster", /time\.time/],
  ["import random; random.seed(1); import duckdb", "dagster", /calls random\.Random\.seed/],
  ["table = open('settings.yaml')", "dagster", /keeps settings\.yaml open/],
  ["open('started.txt', 'w').close()", "dagster", /writes to started\.txt/],
  ["print('again', file=open('count.txt', 'a'))", "dagster", /writes to count\.txt/],
  ["keys = dg.DailyPartitionsDefinition('2025-01-01').get_partition_keys()", "dagster", /_keys/],
  ["import sys; sys.path.append('site-packages'); import stamper", "dagster", /^Importing stamper/],
  ["import time; stamps = sorted([0], key=time.localtime)", "dagster", /hands time\.localtime to/],
  ["log = open('head.csv', 'a'); log.write('a,b')", "dagster", /writes to head\.csv/],
  [
    "import logging.config; logging.config.dictConfig({'version': 1, 'disable_existing_loggers': False, 'root': {'handlers': ['f']}, 'handlers': {'f': {'class': 'logging.handlers.TimedRotatingFileHandler', 'filename': 'day.log', 'delay': True}}})",
    "dagster",
    /sets up a TimedRotatingFileHandler/,
  ],
  [
    "keys = dg.daily_partitioned_config('2025-01-01')(lambda a, b: {}).get_partition_keys()",
    "dagster",
    /_keys/,
  ],
  ["import dateutil.parser; day = dateutil.parser.parse('2024-03')", "libraries", /parse/],
  ["for n in range(1_100_000): abs(n)", "dagster", /too many calls/],
] as const)("after `%s`, steps fork from %s, and the line is named", async ([line, point, why]) => {
  expect(await forkAfter(line)).toEqual({
    point,
    reason: expect.stringMatching(why),
    place: { file: `${scratch.root}/definitions.py`, line: 2, code: line },
    importSeconds: expect.toSatisfy((seconds: number) => seconds > 0),
  });
});

test("the command line names the line and its cost, once in a run and once in its history", async () => {
  await forkAfter("import time\nSTARTED = time.time()");
  const told =
    /calls time\.time\(\).* That costs each step [\d.]+ m?s\.\n +definitions\.py:3 +STARTED/g;
  const run = await scratch.daglens("materialize", "-f", "definitions.py", "--select", "*");
  expect(run.output.match(told)).toHaveLength(1);
  const shown = await scratch.daglens("runs", "show");
  expect(shown.output).toContain("Steps share: dagster.");
  expect(shown.output.match(told)).toHaveLength(1);
});

test("an installed library whose forks draw alike fails its trial, and is named", async () => {
  // A release of a listed library that keeps its generator where no repair looks.
  const generator = dedent(`
    import os
    class Generator:
        state = os.urandom(8).hex()
        def seed(self): ...
        def random(self): return self.state
    random = Generator()`);
  scratch.write({
    "site-packages/faker/__init__.py": "",
    "site-packages/faker/generator.py": generator,
  });
  scratch.write({ "definitions.py": `import dagster as dg\nimport faker.generator\n${steps}` });
  const flags = ["materialize", "-f", "definitions.py", "--select", "*"];
  const run = scratch.start(flags, { PYTHONPATH: `${scratch.root}/site-packages` });
  expect(await run.exit).toBe(0);
  expect(run.output).toMatch(
    /faker\.generator draws the same random numbers.*\n +definitions\.py:2/,
  );
});
