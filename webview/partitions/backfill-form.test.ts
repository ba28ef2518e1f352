import { expect, test } from "vitest";
import type { MatrixRequest } from "../../common/protocol/partitions.ts";
import { specOf, type BackfillForm } from "./backfill-form.ts";

function configOf(config: string) {
  const blank = { from: "", to: "", parallel: "", tags: "" };
  const form: BackfillForm = { ...blank, filter: "all", assets: [], config };
  const spec = specOf({} as MatrixRequest, { keys: [], rows: [] }, form, false);
  return typeof spec === "string" ? spec : spec.config;
}

test("config is read as it was pasted, with its indentation and its line numbers", () => {
  expect(configOf("  ops: {}\n  resources: {}")).toEqual({ ops: {}, resources: {} });
  expect(configOf("\n\nops: [")).toMatch(/^Config, line 3/);
  expect(["", " \n"].map(configOf)).toEqual([{}, {}]);
});
