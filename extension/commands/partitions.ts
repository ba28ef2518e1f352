/** The commands that open the partitions page. From the palette, they come with no argument. */
import * as vscode from "vscode";
import type { Graph } from "../../common/model/graph.ts";
import type { Selection } from "../../common/model/run.ts";
import type { MatrixRequest } from "../../common/protocol/partitions.ts";
import type { Services } from "../services.ts";
import type { Pages } from "../webviews/pages.ts";
import type { CommandHandlers } from "../workbench/invoke.ts";
import { pickLocation } from "./pickers.ts";

export function partitionCommands(
  services: Services,
  pages: Pages,
): Pick<CommandHandlers, "daglens.showPartitions" | "daglens.backfill"> {
  const show = async (request: MatrixRequest | undefined, dialog: boolean): Promise<void> => {
    const location = request?.location ?? (await pickLocation(services));
    if (!location) return;
    const pipelines = request ? [] : partitionSets(services.analysis.graph(location));
    const picked =
      pipelines.length > 1
        ? await vscode.window.showQuickPick(pipelines, { title: "Partition set" })
        : pipelines[0];
    if (pipelines.length > 0 && !picked) return;
    const selection = request?.selection ?? picked?.selection;
    pages.open({ kind: "partitions", location, selection, backfill: request?.backfill, dialog });
  };
  return {
    "daglens.showPartitions": (request?: MatrixRequest) => show(request, false),
    "daglens.backfill": (request?: MatrixRequest) => show(request, true),
  };
}

/** In Dagster 0.11 and 0.12 only pipelines have partitions, so a page of assets would show none. */
function partitionSets(
  graph: Graph | undefined,
): { label: string; description: string; selection: Selection }[] {
  return (graph?.jobs ?? []).flatMap((job) =>
    (job.kind === "ops" ? (job.pipeline?.partitionSets ?? []) : []).map((partitionSet) => ({
      label: partitionSet,
      description: job.name,
      selection: { kind: "job", name: job.name, partitionSet },
    })),
  );
}
