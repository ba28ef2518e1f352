/** Which editor tab a page goes in, and what that is called. */
import { selectionName } from "../../app/launch/selection.ts";
import { locationId } from "../../common/model/code-location.ts";
import type { Page } from "../../common/protocol/webview.ts";

/** Pages with the same slot replace each other, so that browsing does not pile up tabs. */
export function slotOf(page: Page): string {
  switch (page.kind) {
    case "graph":
      return page.job === undefined ? "graph" : "job";
    // A form holds what the user has typed.
    case "launch":
      return `launch ${locationId(page.spec.location)} ${selectionName(page.spec.selection)}`;
    default:
      return page.kind;
  }
}

export function titleOf(page: Page): string {
  switch (page.kind) {
    case "lineage":
      return "Lineage";
    case "graph":
      return page.job ?? "Asset Graph";
    case "asset":
      return page.asset;
    case "preview":
      return `Preview ${page.asset}`;
    case "comparison":
      return "Comparison";
    case "partitions":
      return "Partitions";
    case "automation":
      return "Schedules and Sensors";
    case "simulation":
      return "Simulation";
    case "run":
      return `Run ${page.run.slice(0, 8)}`;
    case "launch":
      return `Launch ${selectionName(page.spec.selection)}`;
  }
}
