/** Answers the comparison page's calls. */
import type { ComparisonPageCalls } from "../../common/protocol/comparisons.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { Services } from "../services.ts";

export function comparisonHandlers({ projects }: Services): Handlers<ComparisonPageCalls> {
  return {
    comparison: ({ root, ...request }) =>
      projects.at(root).withSession(({ calls }) => calls.comparison(request)),
    compareByKey: ({ root, ...request }) =>
      projects.at(root).withSession(({ calls }) => calls.compareByKey(request)),
    differingRows: ({ root, ...request }) =>
      projects.at(root).withSession(({ calls }) => calls.differingRows(request)),
    columnShifts: ({ root, ...request }) =>
      projects.at(root).withSession(({ calls }) => calls.columnShifts(request)),
  };
}
