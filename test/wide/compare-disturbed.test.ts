/** A comparison that an edit or a Ctrl-C comes into. */
import { expect, test } from "vitest";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { command, startComparing } from "../compare/driver.ts";
import { project } from "../support/fixtures.ts";
import { definitions, type Project } from "../support/project.ts";

const forks = process.platform === "linux" && process.env.DAGLENS_FORK !== "off";

/** A step or a load waits for as long as there is a file `hold-NAME`. */
const shop = (atImport = "") =>
  project({
    "scratch.py": "",
    "kinds.py": "class Size(int): pass",
    ...definitions(`
      import json, os, time
      from pathlib import Path
      ${atImport}
      def wait(name):
          if os.path.exists(f"hold-{name}"): note(f"{name} {os.getpid()}")
          while os.path.exists(f"hold-{name}"): time.sleep(0.02)

      class Shelf(dg.IOManager):
          def handle_output(self, context, value):
              Path(f"{context.asset_key.path[0]}.txt").write_text(json.dumps(value))
          def load_input(self, context):
              wait("load")
              return json.loads(Path(f"{context.asset_key.path[0]}.txt").read_text())

      @dg.asset(io_manager_key="shelf")
      def menu():
          wait("menu")
          return 3
      @dg.asset(io_manager_key="shelf", deps=[menu])
      def bill(): return 30
      @dg.asset
      def size():
          import kinds
          wait("size")
          return kinds.Size(1)
      @dg.asset(io_manager_key="memory")
      def fleeting(): return 1
      defs = dg.Definitions(
          [menu, bill, size, fleeting], resources={"shelf": Shelf(), "memory": dg.mem_io_manager})`),
  });

/** Gives the id of the process that waits. */
async function heldAt(it: Project, name: string) {
  const line = () => it.notes().find((each) => each.startsWith(`${name} `));
  await expect.poll(line).toBeDefined();
  const pid = Number(line()!.split(" ")[1]);
  it.remove("out.txt");
  return pid;
}

async function comparedAcross(it: Project, query: string, edit: () => unknown) {
  const [first = ""] = query.split(",");
  it.write({ [`hold-${first}`]: "" });
  const { id } = await startComparing(it, query);
  await heldAt(it, first);
  await edit();
  it.remove(`hold-${first}`);
  return valueOf(await (await it.runner()).calls.comparison({ id })).values;
}

const editLoading = (it: Project) =>
  it.edit("definitions.py", "return json.loads(", `return note("edit ran") or 100 * json.loads(`);
const built = (text: string) => ({ lines: expect.arrayContaining([{ kind: "added", text }]) });
const refused = (file: string) => ({
  kind: "not-compared",
  reason: expect.stringContaining(`${file} was edited after this was built`),
});

test.runIf(forks)("an edit that is saved during the run does not load the new value", async () => {
  const it = shop();
  const values = await comparedAcross(it, "menu", async () => {
    editLoading(it);
    // This has the kept import follow the edit.
    const selection = { kind: "query", query: "menu" } as const;
    valueOf(await (await it.runner()).calls.launchForm({ ...it.site, selection }));
  });
  expect(values).toMatchObject([built("3")]);
  expect(it.notes()).toEqual([]);

  // The second step imports the edit, as under Dagster, so that is the code that built its value.
  const both = await comparedAcross(it, "menu,bill", () =>
    it.edit("definitions.py", "100 *", "7 *"),
  );
  expect(both).toMatchObject([{ asset: "menu", rows: { added: 0 } }, built("210")]);

  it.remove("out.txt");
  const edit = () =>
    it.write({ "kinds.py": `${it.read("kinds.py")}\nopen("out.txt", "w").write("ran")` });
  expect(await comparedAcross(it, "size", edit)).toMatchObject([refused("kinds.py")]);
  expect(it.notes()).toEqual([]);
});

test("where the run's import cannot be kept, a value is not compared after an edit of its code", async () => {
  const it = shop("STARTED = time.time()");
  const unrelated = await comparedAcross(it, "menu", () => it.write({ "scratch.py": "1" }));
  expect(unrelated).toMatchObject([built("3")]);
  const edit = () => it.edit("definitions.py", "STARTED =", `note("edit ran"); STARTED =`);
  expect(await comparedAcross(it, "menu", edit)).toMatchObject([refused("definitions.py")]);
  expect(it.notes()).toEqual([]);
});

test("Ctrl-C stops the copying, cancels the run, or leaves the comparison to be finished", async () => {
  const it = shop();
  await it.run("menu");
  const { calls } = await it.runner();
  const start = (hold: string) => {
    it.write({ [`hold-${hold}`]: "" });
    return it.start(["materialize", "menu", "--compare"]);
  };

  const copying = start("load");
  const loader = await heldAt(it, "load");
  copying.child.kill("SIGINT");
  await copying.exit;
  await expect.poll(() => it.processes()).not.toContain(loader);
  expect(await calls.runs({ limit: 5 })).toHaveLength(1);
  it.remove("hold-load");

  const running = start("menu");
  await heldAt(it, "menu");
  running.child.kill("SIGINT");
  expect(await running.exit).toBe(1);
  expect(running.output).toMatch(/The run was canceled.*\nmenu: not rebuilt\n$/);

  it.edit("definitions.py", "return 3", "return 4");
  const comparing = start("menu");
  await heldAt(it, "menu");
  it.write({ "hold-load": "" });
  it.remove("hold-menu");
  await heldAt(it, "load");
  await expect.poll(() => comparing.output).toMatch(/Run \w+ succeeded/);
  comparing.child.kill("SIGINT");
  await comparing.exit;
  expect(comparing.child.signalCode).toBe("SIGINT");
  expect(comparing.output).toContain("`daglens compare` will show it");
  // One connection keeps its calls in order, so this is asked before the value has loaded.
  const latest = calls.comparison({});
  await calls.runs({ limit: 1 });
  it.remove("hold-load");
  expect(valueOf(await latest).values).toMatchObject([built("4")]);
});

test("a value that was only in memory is said to be so", async () => {
  const it = shop();
  const said = "fleeting has no stored value: its IO manager keeps one only for the run";
  await it.keepRunner();
  expect((await command(it, "preview", "fleeting")).stderr).toContain(said);
  expect(await command(it, "materialize", "fleeting", "--compare")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(said),
  });
});
