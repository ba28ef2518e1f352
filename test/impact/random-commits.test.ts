import { test } from "vitest";
import { checkRandomCommits } from "./random-commits.ts";

test("no asset whose result a random commit changes is missing from its impact", () =>
  checkRandomCommits(20, 1));
