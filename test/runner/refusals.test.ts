import { expect, test } from "vitest";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const shop = sharedProject({
  ...definitions(`
    import pydantic

    class Top(dg.Config):
        limit: int = pydantic.Field(gt=0)

    hourly = dg.HourlyPartitionsDefinition("2024-03-09-00:00", end_date="2024-03-12-00:00", timezone="America/New_York")

    @dg.asset(group_name="sales")
    def orders(config: Top): note("ran")

    @dg.asset(partitions_def=hourly)
    def clicks(): note("ran")

    @dg.asset(partitions_def=dg.StaticPartitionsDefinition(["north", "south"]), deps=["feed"])
    def regions(): note("ran")

    @dg.op(out=dg.DynamicOut())
    def outer(): note("ran")
    @dg.op
    def between(x): ...
    @dg.op(out=dg.DynamicOut())
    def inner(x): ...
    @dg.graph
    def each(x):
        between.alias("total")(inner(between(x)).map(between.alias("last")).collect())
    @dg.job
    def nested():
        outer().map(each)

    @dg.op(config_schema={"token": dg.StringSource})
    def call(): note("ran")
    @dg.job(config={"ops": {"call": {"config": {"token": {"env": "NO_SUCH_TOKEN"}}}}})
    def calling(): call()

    @dg.asset(key_prefix="north")
    def stock(): note("ran")
    @dg.asset
    def stack(): note("ran")

    defs = dg.Definitions(assets=[orders, clicks, regions, stock, stack], jobs=[nested, calling])`),
  "empty.py": "import dagster\ndefs = dagster.Definitions()\n",
  "broken.yaml": "ops:\n  orders: [\n",
  "unimportable.py": "import dagster\nimport no_such_library\n",
  "unparsable.py": "import dagster\ndef broken(:\n",
  "dying.py": "import os\nprint('last words')\nos._exit(7)\n",
});

const orders = (config: object) =>
  `materialize --select orders --config-json ${JSON.stringify({ ops: { orders: { config } } })}`;

test.for([
  ["materialize --select ordrs+", /No asset matches "ordrs\+"\. Did you mean orders\?/],
  ["materialize --select group:sale", /Did you mean group:sales\?/],
  ["materialize --select orders,group:attic", /No asset matches "group:attic"/],
  ["materialize --select stock", /Did you mean north\/stock\?/],
  ["materialize --select * -f empty.py", /This code location has no assets\.\n$/],
  ["materialize --select feed", /feed is external/],
  ["materialize --select regions --partition nort", /no partition "nort".*Did you mean north\?/],
  ["materialize --select regions", /Name a partition, such as south/],
  ["materialize --select clicks --partition 2024-03-10-02:00", /no partition "2024-03-10-02:00"/],
  [
    "materialize --select clicks,regions --latest",
    /clicks and regions are partitioned differently/,
  ],
  ["materialize --select regions --partition-range north", /takes FROM\.\.\.TO/],
  ["materialize --select orders", /ops\.orders\.config\.limit: /],
  [orders({ limt: 3 }), /limt.*limit/],
  [orders({ limit: 0 }), /ops\.orders\.config\.limit: .*greater than 0/],
  ["materialize --select orders -c broken.yaml", /run config cannot be read.*line 3/s],
  ["materialize --select orders -c absent.yaml", /absent\.yaml/],
  ["run -j nestd", /no job "nestd"\. Did you mean nested\?/],
  ["run -j nested", /inner has a dynamic output, but is itself mapped/],
  ["run -j nested -o outre", /Did you mean outer\?/],
  ["run -j calling", /config\.token: The variable NO_SUCH_TOKEN is not set\. [^\n]*\.env\.\n$/],
  ["run -f unimportable.py", /No module named 'no_such_library' \(.*unimportable\.py:2\)/],
  ["run -f unparsable.py", /SyntaxError: .* \(.*unparsable\.py:2\)/],
  ["run -f dying.py", /exited with code 7/],
] as const)("daglens %s is refused, and leaves no run", async ([command, message]) => {
  const { calls } = await shop.runner();
  const words = command.split(" ");
  const { code, output } = await shop.daglens(
    ...words,
    ...(words.includes("-f") ? [] : ["-f", "definitions.py"]),
  );
  expect(output).toMatch(message);
  expect(code).toBe(2);
  expect([await calls.runs({ limit: 1 }), shop.notes()]).toEqual([[], []]);
});
