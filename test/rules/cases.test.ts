/** Each folder of test/cases/diagnostics marks the lines that must get a diagnostic, and its rule. */
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { reportOn, summarize } from "../../language-server/rules/testing/check.ts";

const casesFolder = path.join(import.meta.dirname, "../cases/diagnostics");
const marker = /\s+# (error|warning): \[(.+)\]$/;

test.for(readdirSync(casesFolder))("%s", async (name) => {
  const folder = path.join(casesFolder, name);
  const files: Record<string, string> = {};
  const expected: string[] = [];
  for (const file of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (!/\.(py|yaml|toml)$/.test(file)) continue;
    const lines = readFileSync(path.join(folder, file), "utf8").split("\n");
    files[file] = lines.map((line) => line.replace(marker, "")).join("\n");
    for (const [index, line] of lines.entries()) {
      const [, severity, rules] = marker.exec(line) ?? [];
      for (const rule of rules?.split(", ") ?? [])
        expected.push(`${file}:${index + 1} ${severity} [${rule}]`);
    }
  }
  const { diagnostics } = await reportOn(files);
  const found = new Set(diagnostics.map(summarize));
  expect([...found].sort(), diagnostics.map(({ message }) => message).join("\n")).toEqual(
    expected.sort(),
  );
});
