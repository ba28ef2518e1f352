import { test } from "vitest";
import { checkRandomCommits } from "../impact/random-commits.ts";

test.for([2, 3, 4])("the impact of 60 random commits misses no asset, with seed %i", (seed) =>
  checkRandomCommits(60, seed),
);
