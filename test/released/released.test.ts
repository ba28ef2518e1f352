import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { options, readings, shop, unpack } from "./stores.ts";

test.for([1])("a store of format %i opens whole", async (version) => {
  const it = project(shop, options);
  const printed = unpack(it, version);
  await it.runner();
  const output = async (...args: string[]) => (await it.daglens(...args)).output;

  for (const [index, args] of readings.entries()) {
    expect(JSON.parse(await output(...args)), args.join(" ")).toEqual(JSON.parse(printed[index]!));
  }
  expect(JSON.parse(printed[0]!)).toHaveLength(4);
  expect(await output("runs", "show")).toContain("prices | pricing");
  expect(await output("sensor", "test", "deliveries")).toContain("at 42");
  expect(JSON.parse(await output("sensor", "list", "--json"))).toMatchObject([{ state: "paused" }]);
  expect(JSON.parse(await output("status", "sales", "prices", "--json"))).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ asset: "prices", state: "materialized" }),
      expect.objectContaining({
        check: "has_tea",
        result: expect.objectContaining({ passed: true }),
      }),
      expect.objectContaining({
        partitions: expect.objectContaining({ counts: { materialized: 2, failed: 1 } }),
      }),
    ]),
  );

  // New work reads the stored output, and goes on with the backfill's one failed run.
  expect(await output("materialize", "menu")).toContain("tea costs 3");
  it.edit("definitions.py", '== "wed"', '== "sun"');
  expect(await output("backfill", "resume")).toContain("3 of 3 runs succeeded");
  expect(JSON.parse(await output("runs", "--json"))).toHaveLength(6);
});
