/** A seeded project whose assets are made, and name each other, in each way that a rename follows. */
import * as fc from "fast-check";

/** A decorator's arguments, the function's parameters, and an expression that uses the upstream. */
type Reading = [options: string, parameters: string, value: string];

const readers: ((up: string) => Reading)[] = [
  (up) => ["", up, `sum([${up} for ${up} in [${up}]])`],
  (up) => ["", up, `${up} + len(context.asset_key_for_input("${up}").path)`],
  (up) => [`ins={"${up}": dg.AssetIn()}`, "**kwargs", `kwargs["${up}"]`],
  (up) => [`ins={"rows": dg.AssetIn("${up}")}`, "rows", "rows"],
  (up) => [`deps=["${up}"]`, "", `len(context.asset_key_for_input("${up}").path)`],
  (up) => [`deps=[${up}]`, "", `len(${up}.keys)`],
  (up) => ["", up, `(lambda: int(f"{${up}:d}"))()`],
];

/** Each leaves the asset in a variable of its name. */
const makers: ((name: string, reading: Reading) => string)[] = [
  (name, [options, parameters, value]) => `
@dg.asset(${options})
def ${name}(context, ${parameters}):
    assert ${value} > 0, ${value}
    return ${value} + 1`,
  (name, [options, parameters, value]) => `
${name.toUpperCase()} = "${name}"
@dg.asset(name=${name.toUpperCase()}, ${options})
def ${name}(context, ${parameters}):
    return ${value} + 2`,
  (name, [options, parameters, value]) => `
@dg.multi_asset(outs={"${name}": dg.AssetOut()}, ${options})
def ${name}(context, ${parameters}):
    yield dg.Output(${value} + 3, output_name="${name}")`,
  (name, [options, parameters, value]) => `
def make_${name}(name):
    @dg.asset(name=name, ${options})
    def made(context, ${parameters}):
        return ${value} + 4
    return made
${name} = make_${name}("${name}")`,
];

export async function generatedProject(seed: number): Promise<Record<string, string>> {
  const [order] = await fc.sample(fc.shuffledSubarray(readers, { minLength: readers.length }), {
    seed,
    numRuns: 1,
  });
  const picks = await fc.sample(fc.nat(), { seed, numRuns: readers.length });
  const names = ["start", ...order.map((_, index) => `step_${index}`)];
  const assets = order.map((reader, index) =>
    makers[(index + seed) % makers.length](
      names[index + 1],
      reader(names[picks[index] % (index + 1)]),
    ),
  );
  const [checked, other] = [names[1 + (picks[0] % 3)], names[4 + (picks[1] % 3)]];
  const quoted = names.map((name) => `"${name}"`);
  return {
    "shop/__init__.py": "from .assets import *\n",
    "shop/assets.py": `import dagster as dg
@dg.asset(config_schema={"size": int})
def start(context):
    return context.op_execution_context.op_config["size"]
${assets.join("")}
@dg.multi_asset(specs=[dg.AssetSpec("total", deps=["${other}"])])
def add_up(${other}):
    return dg.Output(None, "total", metadata={"value": ${other}})
@dg.asset_check(asset=${checked}, additional_ins={"${other}": dg.AssetIn(), "first": dg.AssetIn("start")}, config_schema={"n": int})
def positive(${checked}, ${other}, first):
    return dg.AssetCheckResult(passed=${checked} + ${other} > 0)
`,
    "definitions.py": `import dagster as dg
from shop import add_up, positive, ${names.join(", ")}
job = dg.define_asset_job("part", ["*${other}", "${checked}"])
defs = dg.Definitions([add_up, ${names.join(", ")}], asset_checks=[positive], jobs=[job])
`,
    "exercise.py": `import dagster as dg
OPS = {"start": {"config": {"size": 7}}, "${checked}_positive": {"config": {"n": 1}}}
def exercise():
    import shop
    result = dg.materialize(
        [shop.add_up, shop.positive, ${names.map((name) => `shop.${name}`).join(", ")}],
        selection=[${quoted.join(", ")}, "total"],
        run_config={"ops": OPS},
    )
    values = [${quoted.map((name) => `result.asset_value(${name})`).join(", ")}]
    return values, [each.passed for each in result.get_asset_check_evaluations()]
`,
  };
}
