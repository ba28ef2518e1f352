/** Each case was recorded from `dagster pipeline execute` in Dagster 0.11.16. */
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { caseFolders, readCase, replay } from "../runner/cases.ts";
import { dagsterObserver } from "../runner/observer.ts";
import { project } from "../support/fixtures.ts";

const observe = dagsterObserver("solids", {
  script: join(import.meta.dirname, "observe_pipelines.py"),
});

for (const folder of caseFolders("solids")) {
  test(basename(folder), async () => {
    const copy = project({}, { environment: "solids" });
    const { results, out } = await replay(folder, copy);
    const exit = results.map(({ code }) => (code === 0 ? 0 : 1));
    const output = results.map((result) => result.output).join("\n");
    expect({ exit, runs: await observe(copy), out }, output).toEqual(readCase(folder).expected);
  });
}
