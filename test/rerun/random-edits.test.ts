import { testRandomReruns } from "./random-edits.ts";

testRandomReruns(7, 24);
