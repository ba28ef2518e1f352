/** The way that Windows and macOS run. The wide tests put every case through it. */
import { basename } from "node:path";
import { testCases } from "./cases-suite.ts";
import { caseFolders } from "./cases.ts";

// These depend on how a step's process starts and ends.
const chosen = [
  "check-blocking",
  "child-processes",
  "config-from-file",
  "dynamic-one-branch-fails",
  "env-var-and-dotenv",
  "mem-io-manager-in-process",
  "module-state-isolation",
  "noisy-output-and-unicode",
  "partitions-daily",
  "process-exits-hard",
  "process-pool-in-step",
  "retry-after-crash",
  "work-left-for-exit",
];

testCases(
  caseFolders("runs", "isolation").filter((folder) => chosen.includes(basename(folder))),
  { env: { DAGLENS_FORK: "off" } },
);
