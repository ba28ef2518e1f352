import * as z from "zod/mini";
import { Deadlines } from "../../../common/model/freshness.ts";
import { call, text, textMap } from "./call.ts";

export const freshnessCalls = {
  /** Takes each asset's recipe. Null for one of which the instance has no materialization. */
  freshnessDeadlines: call({ policies: textMap }, z.record(text, z.nullable(Deadlines))),
};
