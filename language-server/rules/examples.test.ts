import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { rules } from "./core/registry.ts";
import { applyFix, reportOn, root, summarize } from "./testing/check.ts";
import { allExamples, examplesIn, pagesFolder } from "./testing/examples.ts";

test.for(allExamples().map((example) => [example.title, example] as const))(
  "%s",
  async ([, { files, expected, fixed }]) => {
    const { diagnostics } = await reportOn(files);
    const messages = diagnostics.map(({ message }) => message).join("\n");
    expect([...new Set(diagnostics.map(summarize))].sort(), messages).toEqual(expected.toSorted());

    for (const [file, text] of Object.entries(fixed)) {
      const fixes = new Set(diagnostics.flatMap(({ fix }) => fix ?? []));
      const edits = [...fixes]
        .flatMap(({ edits }) => edits)
        .filter(({ span }) => span.file === root + file);
      expect(applyFix(files[file], edits)).toBe(text);
      expect((await reportOn({ ...files, ...fixed })).diagnostics).toEqual([]);
    }
  },
);

test("each rule has a page that shows it, and each page a rule", () => {
  const names = Object.keys(rules);
  expect(readdirSync(pagesFolder).sort()).toEqual(names.map((name) => `${name}.md`).sort());
  for (const name of names) {
    const shown = examplesIn(`${pagesFolder}/${name}.md`).flatMap(({ expected }) => expected);
    expect(shown.join()).toContain(`[${name}]`);
  }
});

test("the list of rules is up to date", async () => {
  const page = `${pagesFolder}.md`;
  const [prose] = readFileSync(page, "utf8").split(/(?<=^## The rules\n)/m);
  const items = Object.entries(rules).map(
    ([name, { severity, summary }]) => `- [${name}](rules/${name}.md) (${severity}): ${summary}\n`,
  );
  await expect(`${prose}\n${items.join("")}`).toMatchFileSnapshot(page);
});
