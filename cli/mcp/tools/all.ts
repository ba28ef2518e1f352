/** With `more`, these must stay within twelve: each one takes room in every request that a model gets. */
import type { Tool } from "../tool.ts";
import { asset, status } from "./assets.ts";
import { load, why } from "./loaded.ts";
import { materialize } from "./materialize.ts";
import { preview } from "./preview.ts";
import { logs, run } from "./runs.ts";
import { check, impact, lineage } from "./source.ts";

export const allTools: Tool[] = [
  check,
  lineage,
  status,
  asset,
  impact,
  run,
  logs,
  load,
  materialize,
  preview,
  why,
];
