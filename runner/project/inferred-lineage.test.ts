import { expect, test } from "vitest";
import type { Graph } from "../../common/model/graph.ts";
import type { RunEvent } from "../../common/model/run-event.ts";
import { keepLineage, withLineage } from "./inferred-lineage.ts";

/** A pipeline in which each solid feeds the next. */
function chain(...names: string[]): Graph {
  const job = {
    kind: "ops" as const,
    name: "mill",
    ops: names.map((name) => ({ name })),
    edges: names.slice(1).map((to, n) => ({ from: names[n]!, to, flow: "plain" as const })),
    pipeline: { modes: ["default"], presets: [], partitionSets: [] },
  };
  const none = { assets: [], checks: [], schedules: [], sensors: [], resources: [], unknown: [] };
  return { ...none, jobs: [job] };
}

function wrote(step: string, asset: string, ...parents: string[]) {
  const lineage = { job: "mill", op: step.replace(/\[.*/, ""), parents };
  return { type: "materialized", step, asset, metadata: {}, lineage } as RunEvent;
}

const parentsIn = ({ assets }: Graph) => Object.fromEntries(assets.map((a) => [a.key, a.deps]));

const learned = withLineage(chain("grind", "bake"), [
  wrote("grind[rye]", "flour", "rye"),
  wrote("grind[oats]", "flour", "oats"),
  wrote("bake", "bread", "flour"),
]);

test("mapped steps pool their parents, and a parent that no solid writes is external", () => {
  expect(parentsIn(learned)).toEqual({
    rye: [],
    oats: [],
    flour: ["oats", "rye"],
    bread: ["flour"],
  });
  const external = learned.assets.filter(({ execution }) => execution === "external");
  expect(external.map(({ key }) => key)).toEqual(["rye", "oats"]);
});

test("a run of part of the pipeline loses no parent, while a whole run replaces them", () => {
  expect(withLineage(learned, [wrote("bake", "bread")])).toEqual(learned);
  const whole = withLineage(learned, [wrote("grind", "flour"), wrote("bake", "bread")]);
  expect(parentsIn(whole)).toEqual({ flour: [], bread: [] });
});

test("an asset goes when its solid does", () => {
  expect(keepLineage(chain("grind", "bake"), learned)).toEqual(learned);
  expect(parentsIn(keepLineage(chain("bake"), learned))).toEqual({ bread: [] });
});
