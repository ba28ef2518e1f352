/** Drafts the backfill of just those partitions that a sensor has named. */
import type { BackfillSpec } from "../../common/model/backfill.ts";
import { orUnpartitioned } from "../../common/model/partitions.ts";
import type { Cells } from "../../common/model/trigger.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import { inFewWords } from "../few-words.ts";
import type { Project } from "../project/project.ts";
import { arrange } from "./arrange.ts";
import { defaultParallel, type Draft } from "./draft.ts";
import { partsOf, type Part } from "./parts.ts";

export type ExactRequest = Pick<BackfillSpec, "config" | "tags"> & { cells: Cells[] };

export function draftExactly(
  project: Project,
  site: Site,
  { cells, config, tags }: ExactRequest,
): Promise<Omit<Draft, "preview">> {
  return project.withDefinitions(
    site,
    async (definitions, graph, context) => {
      await context.catchUp.now(context.python);
      const location = context.history.catalogue.location(site.location);
      const selection = { kind: "assets" as const, keys: cells.map(({ asset }) => asset) };
      const parts = location ? partsOf({ definitions, graph, location }, selection) : [];
      if (parts.length === 0) throw refusal("nothing-to-backfill");
      const wanted = new Map(cells.map(({ asset, partitions }) => [asset, partitions]));
      const keysFor = (part: Part): string[] => {
        const keys = new Set(part.assets.flatMap((asset) => wanted.get(asset) ?? []));
        const key = [...keys].find((each) => part.keys.indexOf(each) === undefined);
        const [first = "", last = ""] = [part.keys.keys[0], part.keys.keys.at(-1)];
        if (key !== undefined) throw refusal("unknown-partition", { key, first, last });
        return orUnpartitioned(part.keys.keys.filter((each) => keys.has(each)));
      };
      const parallel = await defaultParallel(context);
      return {
        instance: context,
        title: inFewWords(selection.keys),
        spec: { location: site.location, selection, config, tags, parallel },
        plan: await arrange(parts, new Map(parts.map((part) => [part, keysFor(part)]))),
      };
    },
    "exact",
  );
}
