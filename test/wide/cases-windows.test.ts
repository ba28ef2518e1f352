import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";
import { WindowsProject } from "./windows-project.ts";

testCases(caseFolders("runs"), { kind: WindowsProject });
