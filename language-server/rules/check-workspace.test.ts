import { expect, test } from "vitest";
import { root, workspaceOf } from "../testing/workspace.ts";
import { checkWorkspace } from "./check-workspace.ts";
import { silencingFix } from "./silencing.ts";
import { applyFix, reportOn, summarize } from "./testing/check.ts";

const definitions = `import dagster as dg
from schemas import Fetch

@dg.op
def fetch(config: Fetch): ...

@dg.job
def fetching():
    fetch()

default = Fetch(limit="ten")
`;
const schemas = "import dagster as dg\nclass Fetch(dg.Config):\n    limit: str\n";
const yaml = "# daglens: job=fetching\nops:\n  fetch:\n    config:\n      limit: 10\n";

async function marked(files: Record<string, string>) {
  const { diagnostics, sources } = await reportOn({
    "definitions.py": definitions,
    "schemas.py": schemas,
    ...files,
  });
  return diagnostics.map(({ span, message }) => `${sources.text(span)}: ${message}`);
}

test("an edit to a schema moves the errors in the files that depend on it", async () => {
  const workspace = await workspaceOf({
    "definitions.py": definitions,
    "schemas.py": schemas,
    "run.yaml": yaml,
  });
  const found = () => checkWorkspace(workspace).diagnostics.map(summarize);
  expect(found()).toEqual(["run.yaml:5 error [invalid-config-value]"]);
  workspace.setText(`${root}/schemas.py`, schemas.replace("str", "int"));
  expect(found()).toEqual(["definitions.py:11 error [invalid-config-value]"]);
});

test.for([
  ["CRLF", yaml.replaceAll("\n", "\r\n")],
  ["CR", yaml.replaceAll("\n", "\r")],
  ["a BOM", `\uFEFF${yaml}`],
  ["document markers", `---\n${yaml}...\n`],
  ["flow style", "# daglens: job=fetching\n{ops: {fetch: {config: {limit: 10}}}}"],
  [
    "a merge key",
    "# daglens: job=fetching\nloggers: &base {limit: 10}\nops: {fetch: {config: {<<: *base}}}",
  ],
])("YAML with %s has the same token marked", async ([, text]) => {
  expect(await marked({ "run.yaml": text })).toEqual([
    "10: `limit` must be a string, not the integer 10. Put quotes around 10 to keep it as text.",
  ]);
});

test("a file with nothing but its comment lacks everything, and the fix supplies it", async () => {
  const files = {
    "definitions.py": definitions,
    "schemas.py": schemas,
    "run.yaml": "# daglens: job=fetching",
  };
  const [{ message, fix }] = (await reportOn(files)).diagnostics;
  expect(message).toBe("The config lacks the required `ops.fetch.config.limit`.");
  expect(applyFix(files["run.yaml"], fix!.edits)).toBe(yaml.replace("10\n", '""'));
});

test("YAML that is not run config is left alone", async () => {
  expect(
    await marked({
      "empty.yaml": "",
      "chart.yaml": "a: {{ b }}\n\tc",
      "team.yaml": "ops:\n  pager: 5\n",
    }),
  ).toEqual([]);
});

test("a test that no location imports is checked, methods and all", async () => {
  const tests =
    "from definitions import fetching\nclass TestFetch:\n    def test_it(self):\n        fetching.execute_in_process()\n";
  expect(await marked({ "tests/test_fetch.py": tests })).toEqual([
    "execute_in_process: The config lacks the required `ops.fetch.config.limit`.",
  ]);
});

test("each member of a cycle has it spelled out, and leads to the other", async () => {
  const assets = "import dagster as dg\n@dg.asset\ndef a(b): ...\n@dg.asset\ndef b(a): ...\n";
  const { diagnostics } = await reportOn({ "definitions.py": assets });
  expect(
    diagnostics.map(({ message, related }) => [message.includes("a → b → a"), related?.length]),
  ).toEqual([
    [true, 1],
    [true, 1],
  ]);
});

test("the silencing fix starts a comment, or joins the one that is there", async () => {
  let text =
    'import dagster as dg\n@dg.asset(deps=["a/b"], automation_condition=dg.AutomationCondition.on_cron("x"))\ndef c(): ...\n';
  for (const remaining of [2, 1]) {
    const { diagnostics, sources } = await reportOn({ "definitions.py": text });
    expect(diagnostics).toHaveLength(remaining);
    text = applyFix(text, silencingFix(sources, diagnostics[0]).edits);
  }
  expect(text).toContain("))  # daglens: ignore[invalid-name, invalid-cron]\n");
  expect((await reportOn({ "definitions.py": text })).diagnostics).toEqual([]);
});

test("config that holds itself comes to an end", async () => {
  const script = `${definitions}
loop = []
loop.extend([loop] * 10)
ops = {"fetch": {"config": {"limit": loop}}}
fetching.execute_in_process(dg.RunConfig(ops))
`;
  expect(await marked({ "definitions.py": script })).toEqual([
    expect.stringContaining("`limit` must be a string, not a list."),
  ]);
});

test.each([
  ["a decorator", 'from inhouse import table\n@table(schema="raw")\ndef orders(): ...', 0],
  ["a factory", 'import inhouse\ncopied = inhouse.copy("orders")', 0],
  ["an import", "from inhouse import orders", 0],
  ["a star import", "from inhouse import *", 0],
  ["nothing", 'import inhouse\ncopied = inhouse.copy("refunds")', 1],
])("an input that a library may make through %s", async (_, code, count) => {
  const { diagnostics } = await reportOn({
    "definitions.py": `import dagster as dg\n${code}\n@dg.asset\ndef revenue(orders): ...`,
  });
  expect(diagnostics).toHaveLength(count);
});

test.each([
  ["1.9.13", []],
  ["1.13.27", ["invalid-name", "invalid-partition-mapping"]],
])("what only newer releases refuse is judged by the installed %s", async (version, rules) => {
  const { diagnostics } = await reportOn({
    [`.venv/lib/python3.11/site-packages/dagster-${version}.dist-info/METADATA`]: "",
    "definitions.py": `import dagster as dg
@dg.asset(pool="big query", partitions_def=dg.StaticPartitionsDefinition(["2025-01-01"]))
def parent(): ...
same = dg.AssetDep(parent, partition_mapping=dg.IdentityPartitionMapping())
@dg.asset(partitions_def=dg.DailyPartitionsDefinition("2025-01-01"), deps=[same])
def child(): ...
`,
  });
  expect(diagnostics.map(({ rule }) => rule)).toEqual(rules);
});
