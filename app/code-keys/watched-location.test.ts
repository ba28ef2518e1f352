import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pythonParser } from "../../language-server/open.ts";
import { WatchedLocation } from "./watched-location.ts";

test("a folder that appears far above the project is not read", async () => {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "daglens-far-")));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const [root, stranger] = [join(top, "work", "shop"), join(top, "stranger")];
  const path = join(root, "definitions.py");
  const location = {
    name: "shop",
    root,
    workingDirectory: root,
    target: { kind: "file", path },
  } as const;
  const watched = new WatchedLocation(await pythonParser());
  const filesRead = (code: string) => {
    writeFileSync(path, `import dagster as dg\n@dg.asset\ndef orders(): ${code}\n`);
    return watched.answer({ location, held: new Map() }).stamps.files.map(([file]) => file);
  };
  mkdirSync(root, { recursive: true });
  const before = filesRead("pass");
  expect(before).toContain(path);

  mkdirSync(stranger);
  writeFileSync(join(stranger, ".gitignore"), "data");
  expect(filesRead("return 1")).toEqual(before);
});
