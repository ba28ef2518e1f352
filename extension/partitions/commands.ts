/** The commands that open the partitions page. From the palette, they come with no argument. */
import type { MatrixRequest, PartitionsPage } from "../../common/protocol/partitions.ts";
import type { CommandHandlers } from "../invoke.ts";
import { pickLocation } from "../launch/pickers.ts";
import type { Services } from "../services.ts";

export function partitionCommands(
  services: Services,
  open: (page: PartitionsPage) => void,
): Pick<CommandHandlers, "daglens.showPartitions" | "daglens.backfill"> {
  const show = async (request: MatrixRequest | undefined, dialog: boolean): Promise<void> => {
    const location = request?.location ?? (await pickLocation(services));
    if (location)
      open({
        kind: "partitions",
        location,
        selection: request?.selection,
        backfill: request?.backfill,
        dialog,
      });
  };
  return {
    "daglens.showPartitions": (request?: MatrixRequest) => show(request, false),
    "daglens.backfill": (request?: MatrixRequest) => show(request, true),
  };
}
