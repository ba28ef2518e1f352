import { caseFolders, testCases } from "./cases.ts";

// The way that Windows and macOS run.
testCases(caseFolders("runs", "isolation"), { env: { DAGLENS_FORK: "off" } });
