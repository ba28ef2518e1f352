import { testRandomEdits } from "../sharing/random-edits.ts";

for (const environment of ["current", "python-3.9", "python-3.14", "dagster-1.9"])
  testRandomEdits(45, environment);
