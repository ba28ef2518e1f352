/** No source, however damaged, may make the analysis or a feature throw. */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { completionsAt } from "../../language-server/features/completion/completion.ts";
import { hoverAt } from "../../language-server/features/hover.ts";
import { lensesIn } from "../../language-server/features/lenses/lenses.ts";
import { analysedLocations } from "../../language-server/features/locations.ts";
import { renameAt } from "../../language-server/features/rename/rename.ts";
import { Statuses } from "../../language-server/features/core/statuses.ts";
import { Graph } from "../../common/model/graph.ts";
import { root, workspaceOf } from "../../language-server/testing/workspace.ts";

const folder = join(import.meta.dirname, "showcase");
const showcase = Object.fromEntries(
  globSync("**/*.{py,yaml,toml}", { cwd: folder })
    .sort()
    .map((file) => [file, readFileSync(join(folder, file), "utf8")]),
);
const names = Object.keys(showcase).filter(
  (name) => showcase[name] !== "" && !name.endsWith(".toml"),
);

// Swapping one word for another mostly keeps the syntax valid, and so reaches the evaluator.
const words = [
  ...new Set(
    Object.values(showcase)
      .join(" ")
      .match(/\w+|"\w*"/g),
  ),
];
const scraps = [
  "",
  "(",
  "]",
  '"',
  "'''",
  "\n",
  "\t",
  "😀",
  "\\",
  "*",
  "**",
  ":",
  "=",
  "@",
  "f'{",
  "None",
  "[]",
  "{}",
  "lambda: 0",
  "-1",
];
const damage = fc.record({
  at: fc.nat(),
  length: fc.nat(3),
  insert: fc.oneof(fc.constantFrom(...words), fc.constantFrom(...scraps)),
  cut: fc.nat(9),
});

test("cut and mangled source gives a graph", async () => {
  const property = fc.asyncProperty(
    fc.constantFrom(...names),
    fc.array(damage, { minLength: 1, maxLength: 3 }),
    fc.boolean(),
    async (name, damages, wasGood) => {
      let text = showcase[name]!;
      let offset = 0;
      for (const { at, length, insert, cut } of damages) {
        const tokens = [...text.matchAll(/\w+|"\w*"/g)];
        const token = tokens[at % tokens.length];
        offset = token?.index ?? 0;
        const rest =
          cut === 0 ? "" : text.slice(offset + (token?.[0].length ?? 0) + (cut === 1 ? length : 0));
        text = text.slice(0, offset) + insert + rest;
      }
      const workspace = await workspaceOf(showcase);
      const file = `${root}/${name}`;
      if (wasGood) analysedLocations(workspace);
      workspace.setText(file, text);
      expect(Graph.safeParse(analysedLocations(workspace)[0]!.graph).error).toBeUndefined();
      const position = workspace.source(file)!.positionAt(offset);
      lensesIn(workspace, new Statuses(), {}, file);
      hoverAt(workspace, new Statuses(), file, position);
      completionsAt(workspace, file, position);
      renameAt(workspace, file, position, "renamed");
    },
  );
  await fc.assert(property, { seed: 11, numRuns: 300 });
});
