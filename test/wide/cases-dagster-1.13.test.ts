import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";

// `npm test` runs these with little else installed. Here Dagster has its integrations beside it.
testCases(caseFolders("runs", "isolation"), { environment: "libraries" });
