import { globSync, readFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { expect, test } from "vitest";
import { root } from "../scripts/setup/checkout.ts";

/** For each file or folder directly in the room, those beside it that it imports. */
function importsWithin(room: string) {
  const partOf = (file: string) => file.split(sep)[0]!;
  const cwd = join(root, room);
  const imports = new Map<string, Set<string>>();
  for (const file of globSync("**/*.{ts,tsx}", {
    cwd,
    exclude: ["**/*.test.*", "**/testing/**"],
  })) {
    const parts = imports.get(partOf(file)) ?? new Set();
    imports.set(partOf(file), parts);
    for (const [, path] of readFileSync(join(cwd, file), "utf8").matchAll(/from "(\.[^"]+)"/g)) {
      parts.add(partOf(join(dirname(file), path!)));
    }
    parts.delete(partOf(file));
  }
  return imports;
}

function cycleFrom(path: string[], imports: Map<string, Set<string>>): string[] | undefined {
  for (const next of imports.get(path.at(-1)!) ?? []) {
    if (path.includes(next)) return [...path.slice(path.indexOf(next)), next];
    const cycle = cycleFrom([...path, next], imports);
    if (cycle) return cycle;
  }
  return undefined;
}

test.for(["cli", "common", "extension", "language-server", "runner", "webview"])(
  "imports between the parts of %s go one way",
  (room) => {
    const imports = importsWithin(room);
    expect(imports.size).toBeGreaterThan(1);
    const cycles = [...imports.keys()].map((part) => cycleFrom([part], imports)?.join(" → "));
    expect(cycles.find(Boolean)).toBeUndefined();
  },
);
