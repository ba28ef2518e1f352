/** The tools that import the project's code, and run no step. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { valueOf } from "../../../common/protocol/problem-error.ts";
import { assetArgument, locationArgument, partitionArgument, tool } from "../tool.ts";

export const load = tool({
  name: "load",
  title: "Load the definitions",
  description:
    "Has Dagster load the definitions, and gives the traceback if that fails. Afterwards `lineage` also has what source cannot tell. Use it when `lineage` lists something as unknown, or to prove that the project imports. It builds nothing.",
  effect: "imports",
  input: { location: locationArgument },
  async answer({ location: label }, { served, report }) {
    const loaded = [];
    for (const location of await served.locations(label)) {
      const { assets, checks, jobs, schedules, sensors } = await served.withPython(
        location,
        report,
        async ({ calls }, site) => valueOf(await calls.load(site)),
      );
      const counts = Object.entries({ assets, checks, jobs, schedules, sensors }).map(
        ([name, { length }]) => [name, length] as const,
      );
      loaded.push({ location: location.name, ...Object.fromEntries(counts) });
    }
    return { loaded };
  },
});

export const why = tool({
  name: "why",
  title: "Explain an automation condition",
  description:
    "Explains why an asset's automation condition would request a run now, or would not: a sentence, and the tree of its parts. It launches nothing. For why an asset is outdated, use `asset`.",
  effect: "imports",
  input: { asset: assetArgument, partition: partitionArgument, location: locationArgument },
  async answer({ asset, partition, location: label }, { served, report }) {
    const location = await served.location(label, { kind: "asset", name: asset });
    return served.withPython(location, report, async ({ calls }, site) =>
      valueOf(await calls.explain({ ...site, asset: asset as AssetKey, partition })),
    );
  },
});
