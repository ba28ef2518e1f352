import { expect, test } from "vitest";
import { crash, type PythonError } from "../../common/model/python-error.ts";
import { asset, graph, keys } from "../testing/graphs.ts";
import { unbuiltInputs } from "./unbuilt-inputs.ts";

const shop = graph({
  assets: [
    asset("orders"),
    asset("prices"),
    asset("rates", { execution: "external" }),
    asset("visits", { partitions: { kind: "daily", summary: "daily" } }),
    asset("revenue", { deps: keys("orders", "prices", "rates", "visits") }),
  ],
});

function raised({ user }: { user: boolean }): PythonError {
  return { ...crash(""), frames: [{ file: "a.py", line: 1, function: "", code: "", user }] };
}

function after(error: PythonError, ...alsoInRun: string[]) {
  const steps = [{ assets: keys("revenue"), error }, { assets: keys(...alsoInRun) }];
  return unbuiltInputs(shop, steps, (key) => key === "prices");
}

test("inputs with no data are named, if code here could build them", () => {
  expect(after(raised({ user: false }))).toEqual([
    { key: "orders", couldJoin: true },
    { key: "visits", couldJoin: false },
  ]);
  expect(after(raised({ user: false }), "orders", "visits")).toEqual([]);
});

test("the user's own exception, or a crash, is not put down to inputs", () => {
  expect(after(raised({ user: true }))).toEqual([]);
  expect(after(crash("killed"))).toEqual([]);
});
