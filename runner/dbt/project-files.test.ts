import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { filesOfProject } from "./project-files.ts";

const all = ["sql/a.sql", "sql/b.py", "tests/c.py", "target/d.sql", "venv/e.sql", "other/f.sql"];

function sourcesWith(settings: string) {
  const folder = mkdtempSync(join(tmpdir(), "daglens-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const name of [...all, "venv/pyvenv.cfg", "dbt_project.yml"]) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), settings);
  }
  const listed = filesOfProject(folder).files.map((file) => relative(folder, file));
  return all.filter((name) => listed.includes(join(name)));
}

test("the sources are in the folders that the project names, and Python only among models", () => {
  expect(sourcesWith("\uFEFFname: shop\rmodel-paths: [sql]")).toEqual(["sql/a.sql", "sql/b.py"]);
});

test.for([`name: shop\nmodel-paths: ["{{ env_var('MODELS') }}"]`, "name: ["])(
  "where the folders cannot be told, as in %j, any but dbt's own and an environment counts",
  (settings) => {
    expect(sourcesWith(settings)).toEqual(["sql/a.sql", "sql/b.py", "tests/c.py", "other/f.sql"]);
  },
);
