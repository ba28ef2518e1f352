import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";

testCases(caseFolders("runs", "isolation"), {
  environment: "dagster-1.12",
  mayDifferFromRecord: true,
});
