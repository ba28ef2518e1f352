import { automationTables } from "../automation/tables.ts";
import { partitionTables } from "../partitions/tables.ts";
import { webhookTables } from "../webhooks/tables.ts";
import { runTables } from "./tables.ts";

/** The store's format. A released entry, its tables included, is never edited: a change is a new one. */
export const migrations = [runTables + partitionTables + automationTables + webhookTables];
