import { testCases } from "./cases-suite.ts";
import { caseFolders } from "./cases.ts";

// The way that Windows and macOS run.
testCases(caseFolders("runs", "isolation"), { env: { DAGLENS_FORK: "off" } });
