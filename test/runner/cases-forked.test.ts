import { caseFolders, testCases } from "./cases.ts";

testCases(caseFolders("runs", "isolation"));
