/** The graph marks what the branch changes, through edits and commits. */
import { execFileSync } from "node:child_process";
import { expect, test } from "../harness/fixtures.ts";
import { GraphView } from "./pages.ts";

const definitions = `import dagster as dg
from rates import convert

@dg.asset
def orders(): return 10

@dg.asset(deps=[orders])
def revenue(): return convert(10)

@dg.asset
def report(revenue): return revenue

@dg.asset
def stock(): return 1

daily = dg.define_asset_job("daily", selection="report")
defs = dg.Definitions(dg.load_assets_from_current_module(), jobs=[daily])
`;

test("the graph marks the branch's changes, shows them alone, and runs them", async ({ open }) => {
  const rates = "def convert(amount):\n    return amount * 2\n";
  const editor = await open({ "definitions.py": definitions, "rates.py": rates });
  const git = (line: string) =>
    execFileSync("git", `-c user.name=test -c user.email=test@example.com ${line}`.split(" "), {
      cwd: editor.folder,
      stdio: "pipe",
    });
  const start = ["init -b main", "add .", "commit -m Start", "checkout -b work"];
  for (const line of start) git(line);
  const graph = new GraphView(editor.tabPage);
  const bar = editor.tabPage.getByRole("region", { name: "This branch" });

  await test.step("an edit marks the assets that it reaches, with the reason", async () => {
    await editor.command("Daglens: Show Asset Graph");
    await expect(graph.button("Mark this branch's changes")).toHaveAttribute(
      "aria-pressed",
      "true",
    );
    await expect(bar).toBeHidden();
    editor.write("rates.py", rates.replace("2", "3"));
    editor.write("definitions.py", definitions.replace("stock(): return 1", "margin(): return 2"));
    await expect(bar).toContainText(
      "Since main: 1 added, 1 removed, 1 changed, 1 downstream, 1 job",
    );
    await expect(graph.card("report")).toContainText("downstream");
    await expect(graph.card("orders")).not.toHaveAccessibleDescription(/on this branch/);
    await graph.press("List the changes");
    await expect(bar.getByRole("region", { name: "Removed" })).toContainText("stock");
    await graph.card("revenue").hover();
    await expect(graph.facts).toContainText("changed on this branch: rates.py: convert was edited");
  });

  await test.step("they are shown alone, and run", async () => {
    await graph.tick("Show only these");
    await expect(graph.cards).toHaveCount(3);
    await graph.press("Materialize 3 affected");
    await expect(graph.card("report")).toHaveAccessibleName(/^report: materialized/);
    await expect(graph.card("margin")).toHaveAccessibleName(/^margin: materialized/);
  });

  await test.step("the marks go once the main branch has the changes", async () => {
    for (const line of ["add .", "commit -m Edit", "branch --force main"]) git(line);
    await expect(bar).toBeHidden();
    await expect(graph.cards).toHaveCount(4);
  });
});
