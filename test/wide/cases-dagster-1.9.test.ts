import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";

// This is also the run on the oldest Python.
testCases(caseFolders("runs", "isolation"), {
  environment: "python-3.9",
  mayDifferFromRecord: true,
});
