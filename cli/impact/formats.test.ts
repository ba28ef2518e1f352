import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Impact } from "../../common/model/impact.ts";
import { impactAsMarkdown } from "./markdown.ts";
import { impactAsText } from "./text.ts";

/** The first is changed, and each of the others depends on the one before it. */
function chain(names: string[]): Impact {
  const [first, ...rest] = names as [AssetKey, ...AssetKey[]];
  const because = (index: number) => (index ? `depends on ${names[index - 1]}` : "a.py was edited");
  return {
    repository: "/shop",
    base: { revision: "main", commit: "0123456789" },
    ...{ added: [], removed: [], unknown: [], adjusted: [], sensors: [], schedules: [] },
    changed: [first],
    downstream: rest,
    reasons: Object.fromEntries(
      names.map((name, index) => [name, [{ kind: "upstream", text: because(index) }]]),
    ),
    jobs: [{ name: "daily", change: "affected", reasons: ["runs report"] }],
    warnings: [],
    edges: rest.map((name, index) => [names[index]!, name]),
  };
}

test("text has a section for each list that is not empty", () => {
  expect(impactAsText(chain(["revenue", "report", "mail"])).split("\n")).toEqual([
    "Compared with main at 0123456: 1 changed, 2 downstream, 1 job.",
    "",
    "Changed",
    "  revenue  a.py was edited",
    "",
    "Downstream",
    "  report  depends on revenue",
    "  mail    depends on report",
    "",
    "Jobs",
    "  daily  affected: runs report",
  ]);
});

test("names stay text", () => {
  const impact = chain(["`a``\n# @team [x](y)", '"]-->x %%{init}%% $$<b>', "\u001b[2J"]);
  const markdown = impactAsMarkdown(impact);
  expect(markdown).toContain("- ``` `a``\\u000a# @team [x](y) ``` ");
  expect(markdown).toContain('n1(["#34;]--#62;x #37;#37;{init}#37;#37; #36;#36;#60;b#62;"])');
  expect(markdown.match(/^```/gm)).toHaveLength(2);
  expect(markdown + impactAsText(impact)).not.toContain("\u001b[2J");
});

test("a comment fits GitHub's limit, and its short sections are whole", () => {
  const names = Array.from({ length: 5_000 }, (_, index) => `${"#".repeat(300)}${index}`);
  const markdown = impactAsMarkdown(chain(names));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toMatch(/- 4,\d+ more/);
  expect(markdown).toContain("`daily` `affected: runs report`");
  expect(markdown.match(/-->/g)).toHaveLength(29);
});
