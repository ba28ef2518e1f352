/** Holds the worker's Python signatures and refusals against the contract in TypeScript. */
import { join } from "node:path";
import { expect, test } from "vitest";
import type { core } from "zod/mini";
import { factNames, type RefusalCode } from "../../common/protocol/refusals.ts";
import { calls, roles } from "../../runner/python/contract/calls.ts";
import { correctionCalls, correctionQuestions } from "../../runner/python/contract/corrections.ts";
import { simulationCalls } from "../../runner/python/contract/simulation.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";

type Kinds = string[];
interface Signature {
  params: Record<string, { kinds: Kinds; isRequired: boolean }>;
  result: Kinds;
}

/** The kinds of JSON value that a schema allows. */
function kindsOf(schema: core.$ZodType): Kinds {
  const { def } = (schema as core.$ZodTypes)._zod;
  switch (def.type) {
    case "optional":
      return kindsOf(def.innerType);
    case "nullable":
      return [...kindsOf(def.innerType), "null"];
    case "union":
      return def.options.flatMap(kindsOf);
    case "literal":
      return def.values.map((value) => typeof value);
    case "enum":
      return ["string"];
    case "tuple":
      return ["array"];
    case "record":
    case "custom":
      return ["object"];
    default:
      return [def.type];
  }
}

function mismatches(name: keyof typeof calls, { params, result }: Signature) {
  const shape: core.$ZodShape = calls[name].params.shape;
  const fits = (given: Kinds, allowed: Kinds) =>
    [...given, ...allowed].includes("any") || given.every((kind) => allowed.includes(kind));
  const found = [...new Set([...Object.keys(shape), ...Object.keys(params)])].flatMap((param) => {
    const [ours, theirs] = [shape[param], params[param]];
    if (!ours || !theirs) return `${param} is not in ${ours ? "Python" : "TypeScript"}`;
    if (theirs.isRequired && ours._zod.optin) return `${param} may be left out`;
    return fits(kindsOf(ours), theirs.kinds) ? [] : `${param} is ${theirs.kinds.join(" or ")}`;
  });
  if (!fits(result, kindsOf(calls[name].result))) found.push(`it returns ${result.join(" or ")}`);
  return found.map((fault) => `${name}: ${fault}`);
}

async function inspect(environment: string) {
  const script = join(import.meta.dirname, "describe_worker.py");
  const it = project({}, { environment });
  return JSON.parse(await it.runPython(script, join(root, "runner", "worker"))) as {
    signatures: Record<keyof typeof calls, Signature>;
    refusals: { place: string; code: RefusalCode; facts: string[] }[];
  };
}

test.for([
  { environment: "current", lacking: [] },
  // These are for what it does not have: pools, partition mappings, a job of all assets and the like.
  {
    environment: "solids",
    lacking: [
      ...Object.keys({ ...correctionCalls, ...correctionQuestions }),
      "freshnessDeadlines",
      "claimSlots",
      "freeSlots",
      "upstreamKeys",
      "downstreamKeys",
      "matchingKeys",
      "handOver",
      "tickConditions",
      "outline",
      "conditionSensor",
      "explainCondition",
      ...Object.keys(simulationCalls),
      "opNames",
      "openLog",
      "valuesOfVariables",
      "recordOfParse",
      "installDbtPackages",
      "parseDbt",
      "refreshComponent",
    ],
  },
])(
  "each call of the $environment back end has the contract's signature",
  async ({ environment, lacking }) => {
    const { signatures } = await inspect(environment);
    const names = Object.keys(calls).filter(
      (name) => !(name in roles.reaper || lacking.includes(name as never)),
    );
    expect(Object.keys(signatures).sort()).toEqual(names.sort());
    const all = Object.entries(signatures) as [keyof typeof calls, Signature][];
    expect(all.flatMap(([name, signature]) => mismatches(name, signature))).toEqual([]);
  },
);

test("each refusal of the worker brings the facts that its wording needs", async () => {
  const { refusals } = await inspect("current");
  expect(refusals.length).toBeGreaterThan(50);
  for (const { place, code, facts } of refusals) {
    expect(new Set(facts), place).toEqual(new Set(factNames(code)));
  }
});
