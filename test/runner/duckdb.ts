/** Waiting for DuckDB's lock changes nothing else about a query. */
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

const files = definitions(`
  import os, subprocess, sys, weakref, duckdb
  HOLD = "import duckdb, time; db = duckdb.connect('shop.duckdb'); print(flush=True); time.sleep(0.5)"
  def lock(): subprocess.Popen([sys.executable, "-c", HOLD], stdout=subprocess.PIPE).stdout.readline()
  class Big: ...
  @dg.asset
  def load():
      db = duckdb.connect()
      db.execute("create table tries (n int)")
      lock()
      db.execute("insert into tries values (1); attach 'shop.duckdb' as shop; select count(*) + ? from tries", [10])
      note(db.fetchall())
      db.close()
      lock()
      duckdb.sql(query="attach 'shop.duckdb'")
      numbers, big = duckdb.sql("select 7 n"), Big()
      watcher = weakref.ref(big)
      note(duckdb.sql("from numbers").fetchall())
      del big
      note(watcher())
      locals()["made"] = numbers
      note(duckdb.sql("from made").fetchall() + duckdb.sql("from made").fetchall())
      try:
          duckdb.connect().execute("attach ':memory:' as m; select error('bad row') from range(3000000) t(i) where i = 2999999; select 1")
      except duckdb.Error as error:
          note("bad row" in str(error))`);

export function testDuckDb(environment?: string) {
  test("ATTACH waits, repeats no statement, and the caller's variables are still tables", async () => {
    const shop = project(files, { environment });
    const { steps, summary } = await shop.run("load");
    expect(steps[0]?.error).toBeUndefined();
    expect(shop.notes()).toEqual(["[(11,)]", "[(7,)]", "None", "[(7,), (7,)]", "True"]);
    const wait = { on: "lock", path: `${shop.root}/shop.duckdb` };
    expect(await shop.events(summary.id)).toContainEqual(expect.objectContaining({ wait }));
  });
}
