import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";

// The patches that are only for speed must not change a result.
testCases(caseFolders("runs", "isolation"), { env: { DAGLENS_PATCHES: "off" } });
