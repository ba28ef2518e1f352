import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";

testCases(caseFolders("runs", "isolation"), {
  environment: "python-3.14",
  mayDifferFromRecord: true,
});
