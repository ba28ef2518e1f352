/** The commands that README.md and docs/ show. */
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/setup/checkout.ts";

export const pages = ["README.md", ...globSync("docs/*.md", { cwd: root }).sort()].map((name) => {
  const text = readFileSync(join(root, name), "utf8");
  return { name, text, lines: shellLines(text) };
});

/** Every line of a `sh` block, and those of a `console` block that have a prompt. */
export function shellLines(text: string) {
  return [...text.matchAll(/^ *```(sh|console)\n(.*?)^ *```/gms)].flatMap(([, kind, block]) =>
    block!
      .split("\n")
      .filter((line) => kind === "sh" || line.startsWith("$ "))
      .map((line) => line.replace(/^\$ |\s+# .*/g, "").trim())
      .filter(Boolean),
  );
}
