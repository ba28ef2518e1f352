/** A seeded project whose assets name each other in every way that a rename has to follow. */
import fc from "fast-check";

/** Each gives a decorator's arguments, the parameters, and an expression that uses the upstream. */
const readers: ((name: string) => [string, string, string])[] = [
  (up) => ["", up, `sum([${up} for ${up} in [${up}]])`],
  (up) => ["", up, `${up} + len(context.asset_key_for_input("${up}").path)`],
  (up) => [`ins={"${up}": dg.AssetIn()}`, "**kwargs", `kwargs["${up}"]`],
  (up) => [`ins={"rows": dg.AssetIn("${up}")}`, "rows", "rows"],
  (up) => [`deps=["${up}"]`, "", `len(context.asset_key_for_input("${up}").path)`],
  (up) => [`deps=[${up}]`, "", `len(${up}.keys)`],
];

export async function generatedProject(seed: number): Promise<Record<string, string>> {
  const [order] = await fc.sample(fc.shuffledSubarray(readers, { minLength: readers.length }), {
    seed,
    numRuns: 1,
  });
  const picks = await fc.sample(fc.nat(), { seed, numRuns: readers.length });
  const names = ["start", ...order.map((_, index) => `step_${index}`)];
  const assets = order.map((reader, index) => {
    const [options, parameters, value] = reader(names[picks[index] % (index + 1)]);
    return `@dg.asset(${options})\ndef ${names[index + 1]}(context, ${parameters}):\n    return ${value} + ${index}\n`;
  });
  const quoted = names.map((name) => `"${name}"`);
  return {
    "assets.py": `import dagster as dg
@dg.asset(config_schema={"size": int})
def start(context):
    return context.op_execution_context.op_config["size"]
${assets.join("")}`,
    "definitions.py": `import dagster as dg
from assets import ${names.join(", ")}
defs = dg.Definitions([${names.join(", ")}])
`,
    "exercise.py": `import dagster as dg
OPS = {"start": {"config": {"size": 7}}}
def exercise():
    import assets
    result = dg.materialize(
        [${names.map((name) => `assets.${name}`).join(", ")}],
        selection=[${quoted.join(", ")}],
        run_config={"ops": OPS},
    )
    return [${quoted.map((name) => `result.asset_value(${name})`).join(", ")}]
`,
  };
}
