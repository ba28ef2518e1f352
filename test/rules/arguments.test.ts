/** Gives each argument that has a wanted type a value of every class, in Daglens and in Dagster. */
import { expect, test } from "vitest";
import { keywords } from "../../language-server/rules/arguments/keywords.ts";
import { byPosition, wantedTypes } from "../../language-server/rules/arguments/wanted.ts";
import { reportOn } from "../../language-server/rules/testing/check.ts";
import { testPython } from "../../scripts/setup/python.ts";
import { askPython } from "./support.ts";

const prelude = `import datetime
import dagster as dg
def body(): ...
def takes(x): ...
def reacts(context): ...
asset = dg.asset(name="x")(body)
multi = dg.multi_asset(name="m", specs=[dg.AssetSpec("m1"), dg.AssetSpec("m2")])(body)
op = dg.op(name="o")(body)
graph = dg.graph(name="g")(body)
job = dg.job(name="j")(body)
static = dg.StaticPartitionsDefinition(["p"])
daily = dg.DailyPartitionsDefinition("2025-01-01")
timed = dg.job(name="t", partitions_def=daily)(body)
def composed(): return op()
`;

const scalars = `"x"; 1; 1.5; True; body; asset; multi; op; graph; job; static; dg.AssetKey("x");
  dg.AssetSpec("x"); dg.AssetIn("x"); dg.In(); dg.AssetOut(); dg.Out(); dg.AssetDep("x");
  dg.AssetCheckSpec("c", asset="body"); dg.RetryPolicy(); dg.BackfillPolicy.single_run();
  dg.AutomationCondition.eager(); dg.AutomationCondition.eager; dg.AssetSelection.all();
  dg.define_asset_job("a"); dg.ScheduleDefinition(job=job, cron_schedule="@daily");
  dg.sensor(job=job)(body); dg.Definitions(); dg.DefaultSensorStatus.RUNNING;
  dg.DefaultScheduleStatus.RUNNING; datetime.date(2025, 1, 1); datetime.datetime(2025, 1, 1);
  ["x"]; ("x",); {"x"}; {"x": "x"}`.split(/;\s+/);

/** For each callable: the other arguments that it needs, and the function that it decorates. */
const needs: Record<string, [others: string, decorates?: string]> = {
  asset: ["", "body"],
  graph_asset: ["", "composed"],
  multi_asset: ['specs=[dg.AssetSpec("body")]', "body"],
  asset_check: ['asset="y"', "body"],
  op: ["", "body"],
  AssetKey: ['path="x"'],
  AssetSpec: ['key="y"'],
  AssetDep: ['asset="y"'],
  AssetCheckSpec: ['name="c"; asset="y"'],
  StaticPartitionsDefinition: ['partition_keys=["p"]'],
  DynamicPartitionsDefinition: ["partition_fn=takes"],
  MultiPartitionsDefinition: ['partitions_defs={"x": static, "y": daily}'],
  HourlyPartitionsDefinition: ['start_date="2025-01-01-00:00"'],
  DailyPartitionsDefinition: ['start_date="2025-01-01"'],
  WeeklyPartitionsDefinition: ['start_date="2025-01-01"'],
  MonthlyPartitionsDefinition: ['start_date="2025-01-01"'],
  define_asset_job: ['name="a"'],
  schedule: ['cron_schedule="@daily"; job=job', "body"],
  ScheduleDefinition: ['name="s"; cron_schedule="@daily"; job=job'],
  build_schedule_from_partitioned_job: ["job=timed"],
  sensor: ["", "body"],
  asset_sensor: ['asset_key=dg.AssetKey("y")', "body"],
  multi_asset_sensor: ['monitored_assets=[dg.AssetKey("y")]', "body"],
  run_status_sensor: ["run_status=dg.DagsterRunStatus.SUCCESS", "reacts"],
  run_failure_sensor: ["", "reacts"],
};

function callOf(dotted: string, keyword?: string, value = ""): string {
  const name = dotted.replace("dagster.", "");
  const [others, decorates] = needs[name] ?? [""];
  const replaced = keyword === "outs" ? "specs" : keyword;
  const kept = others.split("; ").filter((each) => each && !each.startsWith(`${replaced}=`));
  const isFirst = byPosition[dotted]?.[0] === keyword;
  const own = keyword === undefined ? [] : [isFirst ? value : `${keyword}=${value}`];
  const fn = keyword?.endsWith("ins") && decorates === "body" ? "takes" : decorates;
  return `dg.${name}(${[...own, ...kept].join(", ")})${fn ? `(${fn})` : ""}`;
}

async function markedCalls(): Promise<string[]> {
  const marked: string[] = [];
  for (const [name, table] of wantedTypes) {
    for (const [keyword, wanted] of Object.entries(table)) {
      const second = keyword === "partitions_defs" ? ', "y": daily' : "";
      const wrapped = scalars.map((each) =>
        wanted!.classes.length === 1 && wanted!.classes[0] === "dict"
          ? `{"x": ${each}${second}}`
          : `[${each}]`,
      );
      const calls = [...scalars, ...(wanted!.items ? wrapped : [])].map((value) =>
        callOf(name, keyword, value),
      );
      const { diagnostics } = await reportOn({
        "definitions.py": prelude + calls.join("\n"),
        "pyproject.toml": '[tool.dagster]\nmodule_name = "definitions"',
      });
      const first = prelude.split("\n").length - 1;
      const own = diagnostics.filter(({ rule }) => rule === "wrong-argument-type");
      expect(own.length, `${name}: ${keyword}`).toBeGreaterThan(0);
      marked.push(...own.map(({ span }) => calls[span.start.line - first]!));
    }
  }
  return marked;
}

let marked: Promise<string[]> | undefined;

test.for(["current", "dagster-1.9"] as const)(
  "the %s Dagster refuses each type that is marked, and has no keyword that is not listed",
  async (environment) => {
    const valid = [...wantedTypes.keys()].map((name) => callOf(name));
    const callables = [...keywords.keys()].map((name) => name.replace("dagster.", ""));
    const calls = [...valid, ...(await (marked ??= markedCalls()))];

    const real: { taken: string[]; keywords: Record<string, string[]> } = await askPython(
      "try_arguments.py",
      [],
      { prelude, calls, callables },
      testPython(environment),
    );

    expect(real.taken).toEqual(valid);
    for (const name of callables)
      expect(keywords.get(`dagster.${name}`)).toEqual(expect.arrayContaining(real.keywords[name]!));
  },
);
