import { testCases } from "./cases-suite.ts";
import { caseFolders } from "./cases.ts";

testCases(caseFolders("runs", "isolation"));
