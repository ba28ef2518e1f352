/** Tells the extension each location's code keys, whenever an edit has changed them. */
import { packCodeKeys } from "../../common/model/code-key.ts";
import { locationId } from "../../common/model/code-location.ts";
import type { Server } from "./core/server.ts";

export function codeKeySender({
  connection,
  workspace,
  options,
}: Server): (superseded: AbortSignal) => Promise<void> {
  const sent = new Map<string, string>();
  return async (superseded) => {
    // Other editors have nothing to do with them.
    if (!options.commands) return;
    for (const analysis of workspace.locations) {
      if (superseded.aborted) return;
      const { location } = analysis;
      const keys = packCodeKeys(analysis.codeKeys());
      const text = JSON.stringify(keys);
      if (text === sent.get(locationId(location))) continue;
      sent.set(locationId(location), text);
      await connection.sendNotification("daglens/codeKeys", { location, keys });
    }
  };
}
