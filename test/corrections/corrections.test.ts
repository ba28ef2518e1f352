import { testCorrections } from "./corrections.ts";

testCorrections("current");
