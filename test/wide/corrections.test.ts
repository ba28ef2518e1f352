import { testCorrections } from "../corrections/corrections.ts";

testCorrections("dagster-1.9");
