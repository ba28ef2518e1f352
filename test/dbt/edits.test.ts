/** One project's life with real dbt. `test/wide/dbt-*.test.ts` have the rarer ways. */
import { hash } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { assetState } from "../../common/model/asset-state.ts";
import { errorHeadline, failuresOf, userFrame } from "../../common/model/python-error.ts";
import {
  componentProject,
  dbtComponent,
  dbtProject,
  materialize,
  rowsOf,
  timesRun,
  tryPreview,
  withDbt,
} from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";

const totals = (column: string) =>
  dedent(`
    -- One row.
    {{ config(materialized="table") }}
    select
      {% for name in ["a", "b"] %}
      1 as {{ name }},
      {% endfor %}
      ${column} as total
    from {{ ref("orders") }}`);

test("runs follow edits of SQL with no parse, and failures land on their lines", async () => {
  const it = project(
    {
      ...dbtProject({ orders: "select 2 as amount, null as note", totals: totals("amount") }),
      ...componentProject({ dbt: dbtComponent }),
    },
    withDbt,
  );
  expect(await tryPreview(it, "totals")).toMatchObject({
    problem: { code: "preview-table-missing" },
  });
  expect((await materialize(it, "*")).summary.state).toBe("succeeded");
  expect(await rowsOf(it, "totals")).toEqual([["1", "1", "2"]]);

  it.write({ "dbt/models/totals.sql": totals("amount * 10") });
  await materialize(it, "totals");
  expect(await rowsOf(it, "totals")).toEqual([["1", "1", "20"]]);
  expect(timesRun(it, "parse")).toBe(1);
  const recorded = await it.script(`
    import dagster as dg
    event = dg.DagsterInstance.get().get_latest_materialization_event(dg.AssetKey("totals"))
    print(event.asset_materialization.tags["dagster/code_version"])`);
  expect(recorded).toBe(hash("sha1", totals("amount * 10")));

  it.write({
    "dbt/models/totals.sql": totals("amout"),
    "dbt/models/notes.sql": "select\n  note\nfrom {{ ref('orders') }}",
    "dbt/models/schema.yml": "models: [{name: notes, columns: [{name: note, tests: [not_null]}]}]",
  });
  const failed = await materialize(it, "key:totals or key:notes");
  expect(timesRun(it, "parse")).toBe(2);
  const failures = failuresOf(failed.steps[0]!.error!);
  expect(failures.map(errorHeadline)).toEqual([
    expect.stringMatching(
      /^dbt: Runtime Error in model totals: Binder .* column "amout" not found/,
    ),
    expect.stringMatching(/^dbt: Failure in test not_null_notes_note: Got 1 result/),
  ]);
  expect(failures.map(userFrame)).toMatchObject([
    { file: join(it.root, "dbt/models/totals.sql"), line: 7, code: "amout as total" },
    { file: join(it.root, "dbt/models/notes.sql"), line: 2, code: "note" },
  ]);
  const statuses = await (await it.runner()).calls.assetStatuses();
  const stateOf = (key: string) =>
    assetState(
      { execution: "materializable" },
      statuses.find((each) => each.key === key),
    ).state;
  expect(["totals", "notes"].map(stateOf)).toEqual(["failed", "check-failed"]);
  const events = JSON.stringify(await it.events(failed.summary.id));
  expect(events).toContain("ERROR creating sql table model");
  expect(events).not.toContain("\\u001b");
});
