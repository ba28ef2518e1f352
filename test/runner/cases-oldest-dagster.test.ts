import { basename } from "node:path";
import { testCases } from "./cases-suite.ts";
import { caseFolders } from "./cases.ts";

// Between them, these use each part of the back end that differs between versions.
const chosen = [
  "check-blocking",
  "config-from-file",
  "dynamic-chained-maps",
  "mem-io-manager-in-process",
  "optional-asset-outputs",
  "partitions-multi",
  "retry-after-crash",
];

testCases(
  caseFolders("runs").filter((folder) => chosen.includes(basename(folder))),
  { environment: "dagster-1.9" },
);
