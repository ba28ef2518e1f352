import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";

// The way that Windows and macOS run.
testCases(caseFolders("runs", "isolation"), { env: { DAGLENS_FORK: "off" } });
