import { automationTables } from "./automation.ts";
import { buildTables } from "./builds.ts";
import { observations } from "./observations.ts";
import { partitionTables } from "./partitions.ts";
import { runTables } from "./runs.ts";
import { webhookTables } from "./webhooks.ts";

/** The store's format. A released entry, its tables included, is never edited: a change is a new one. */
export const migrations = [
  runTables + partitionTables + automationTables + webhookTables,
  observations,
  buildTables,
];
