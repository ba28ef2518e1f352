/** The way that Windows and macOS run. The wide tests put every case through it. */
import { basename } from "node:path";
import { testCases } from "./cases-suite.ts";
import { caseFolders } from "./cases.ts";

// These depend on how a step's process starts and ends.
const chosen = [
  "child-processes",
  "module-state-isolation",
  "noisy-output-and-unicode",
  "process-exits-hard",
  "retry-after-crash",
  "work-left-for-exit",
];

testCases(
  caseFolders("runs", "isolation").filter((folder) => chosen.includes(basename(folder))),
  { env: { DAGLENS_FORK: "off" } },
);
