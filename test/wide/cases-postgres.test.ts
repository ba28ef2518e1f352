import { expect, test } from "vitest";
import { testCases } from "../runner/cases-suite.ts";
import { caseFolders } from "../runner/cases.ts";
import { project } from "../support/fixtures.ts";
import { postgresServer } from "../support/postgres.ts";
import { definitions } from "../support/project.ts";

const postgres = postgresServer();
const options = {
  environment: "postgres",
  instance: `storage:\n  postgres:\n    postgres_url: ${postgres.url}\n`,
};

testCases(caseFolders("runs", "isolation"), options);

// It comes last, because the cases need the database empty.
test("the run and its events are in Postgres", async () => {
  const shop = project(definitions("@dg.asset\ndef orders(): ..."), options);
  const { code, output } = await shop.daglens("materialize", "-f", "definitions.py", "orders");
  expect(code, output).toBe(0);
  expect(postgres.query("select status from runs")).toBe("SUCCESS");
  expect(
    postgres.query("select step_key from event_logs where dagster_event_type = 'STEP_SUCCESS'"),
  ).toBe("orders");
});
