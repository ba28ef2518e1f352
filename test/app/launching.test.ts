/** The rules of a launch that the terminal shares with the editor. */
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const code = definitions(`
  class Limit(dg.Config):
      rows: int = 1
  @dg.asset
  def orders(config: Limit):
      note(config.rows)
      return config.rows
  @dg.asset
  def revenue(orders): ...
  @dg.asset
  def unlucky():
      open("no such file")`);

const rows = (count: number) => ({ ops: { orders: { config: { rows: count } } } });

test("presets and remembered config serve a terminal, but only when it asks", async () => {
  const it = project({ ...code, ".daglens/presets/orders/small.yml": JSON.stringify(rows(2)) });
  await it.runner();
  expect(await it.daglens("materialize", "orders", "--last-config")).toEqual({
    code: 2,
    output: "No config is remembered for orders.\n",
  });
  expect((await it.daglens("materialize", "orders", "--saved-config", "smal")).output).toContain(
    "Did you mean small?",
  );

  await it.succeed("materialize", "orders", "--saved-config", "small");
  await it.succeed("materialize", "orders", "--config-json", JSON.stringify(rows(3)), "--remember");
  await it.succeed("materialize", "orders", "--config-json", JSON.stringify(rows(4)));
  await it.succeed("materialize", "orders", "--last-config");
  await it.succeed("materialize", "orders");
  expect(it.notes()).toEqual(["2", "3", "4", "3", "1"]);
});

test("a terminal names an input that was never built, and blames none for the user's own error", async () => {
  const it = project(code);
  await it.runner();
  expect((await it.daglens("materialize", "revenue")).output).toContain(
    "revenue needs orders, which has never been materialized. `materialize --missing-upstream`",
  );
  expect((await it.daglens("materialize", "unlucky")).output).not.toContain(
    "never been materialized",
  );
});
