/** What a warm process has imported is never older than the files that it came from. */
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";

// A stand-in release of a listed library is imported ahead of the code, and a start-up hook's
// package with Dagster. Editing the real ones would disturb other tests.
const files = {
  "site-packages/sitecustomize.py": "import early",
  "site-packages/early/__init__.py": "RATE = 0",
  "site-packages/tenacity/__init__.py": [
    "import os",
    "RATE, IMPORTER = 0, os.getpid()",
    "SCHEMA = open('schema.txt').read()",
    "try: EXTRA = open('extra.txt').read()",
    "except OSError: EXTRA = 'none'",
  ].join("\n"),
  "schema.txt": "prod",
  ...definitions(`
    import os, early, tenacity
    from pathlib import Path
    def view(): note(f"{early.RATE} {tenacity.RATE} {tenacity.SCHEMA} {tenacity.EXTRA}")
    @dg.asset
    def importer(): note(tenacity.IMPORTER)
    @dg.asset
    def before():
        view()
        for file in Path("site-packages").glob("*/__init__.py"):
            file.write_text(file.read_text() + "\\nRATE += 1")
    @dg.asset(deps=[before])
    def after(): view()
    @dg.asset
    def alone(): view()`),
};

test.for(["auto", "off"])("with forking %s, each change reaches the next step", async (fork) => {
  const scratch = project(files, { env: { DAGLENS_FORK: fork } });
  scratch.env.PYTHONPATH = `${scratch.root}/site-packages`;
  async function notesOf(selection: string) {
    scratch.remove("out.txt");
    expect((await scratch.run(selection)).summary.state).toBe("succeeded");
    return scratch.notes();
  }

  expect(await notesOf("before*")).toEqual(["0 0 prod none", "1 1 prod none"]);
  // A file that has only just changed is not trusted to stay as it is.
  const importers = async () =>
    new Set([...(await notesOf("importer")), ...(await notesOf("importer"))]).size;
  if (fork === "auto") await expect.poll(importers).toBe(1);
  scratch.write({ "schema.txt": "test" });
  expect(await notesOf("alone")).toEqual(["1 1 test none"]);
  scratch.write({ "extra.txt": "some" });
  expect(await notesOf("alone")).toEqual(["1 1 test some"]);
  scratch.edit("site-packages/tenacity/__init__.py", "RATE += 1", "RATE += 10");
  expect(await notesOf("alone")).toEqual(["1 10 test some"]);
  scratch.edit("site-packages/early/__init__.py", "RATE += 1", "RATE += 20");
  expect(await notesOf("before*")).toEqual(["20 10 test some", "21 11 test some"]);
});
