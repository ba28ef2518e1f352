/** Python is the oracle: after a random edit, each asset whose result has changed must have a new key. */
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { packCodeKeys } from "../../common/model/code-key.ts";
import { keysOf, projectOf, type Files } from "../../language-server/testing/code-keys.ts";
import { testPython } from "../../scripts/setup/python.ts";
import { root, workspaceOf } from "../../language-server/testing/workspace.ts";
import { randomProject } from "./random-project.ts";

const projects = Number(process.env.DAGLENS_KEY_PROJECTS ?? 10);
const editsOfEach = 14;

// Each version is imported anew, and each asset runs on that import's state alone.
const oracle = `
import importlib, json, os, pathlib, sys, tempfile
import dagster
sys.dont_write_bytecode = True
known = set(sys.modules)

def load(folder):
    for name in set(sys.modules) - known:
        if folder in str(getattr(sys.modules[name], "__file__", None) or getattr(sys.modules[name], "__path__", "")):
            del sys.modules[name]
    importlib.invalidate_caches()
    return importlib.import_module("defs").defs

results = []
with tempfile.TemporaryDirectory() as folder:
    sys.path.insert(0, folder)
    os.chdir(folder)
    for files in json.load(sys.stdin):
        for name, text in files.items():
            pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
            pathlib.Path(name).write_text(text)
        results.append({each.key.path[0]: repr(each.op.compute_fn.decorated_fn()) for each in load(folder).assets})
    os.chdir("..")
print(json.dumps(results))
`;

test("a changed result has a changed key, and most other keys stay", async () => {
  const made = await Promise.all(
    Array.from({ length: projects }, (_, seed) => randomProject(seed)),
  );
  const trials = made.map(({ files, edit }, seed) => {
    return { seed, files, edited: Array.from({ length: editsOfEach }, edit) };
  });
  const versions = trials.flatMap(({ files, edited }) => [files, ...edited].map(projectOf));
  const output = execFileSync(await testPython(), ["-c", oracle], {
    input: JSON.stringify(versions),
    maxBuffer: 2 ** 28,
  });
  const results = JSON.parse(output.toString()) as Record<string, string>[];
  const hashesOf = async (files: Files) =>
    new Map([...(await keysOf(files)).assets].map(([key, { hash }]) => [key as string, hash]));

  const missed = new Set<string>();
  const counts = { changed: 0, same: 0, needless: 0 };
  for (const { seed, files, edited } of trials) {
    const [before, was] = [await hashesOf(files), results.shift()!];
    expect([...before.keys()].sort()).toEqual(Object.keys(was).sort());
    for (const version of edited) {
      const [keys, now] = [await hashesOf(version), results.shift()!];
      const lines = Object.entries(version).flatMap(([name, text]) =>
        text.split("\n").filter((line) => !files[name]!.includes(line)),
      );
      for (const [asset, hash] of before) {
        const hasNewKey = keys.get(asset) !== hash;
        counts[now[asset] === was[asset] ? "same" : "changed"]++;
        if (now[asset] === was[asset]) counts.needless += Number(hasNewKey);
        else if (!hasNewKey) missed.add(`seed ${seed}: ${lines.join("; ")}`);
      }
    }
  }
  expect([...missed]).toEqual([]);
  expect(counts.changed).toBeGreaterThan(projects * 5);
  expect(counts.needless / counts.same).toBeLessThan(0.1);
});

test("after random edits, and work that is given up, the keys are those of a fresh start", async () => {
  for (let seed = 0; seed < Math.ceil(projects / 3); seed++) {
    const { files, edit } = await randomProject(seed);
    const workspace = await workspaceOf(projectOf(files));
    for (let round = 0; round < 6; round++) {
      const abandoned = workspace.locations[0]!.findCodeKeys();
      for (let step = 0; step < round * 60; step++) abandoned.next();
      const version = edit();
      for (const [name, text] of Object.entries(projectOf(version)))
        workspace.setText(`${root}/${name}`, text);
      if (round % 2 === 0) continue;
      expect(packCodeKeys(workspace.locations[0]!.codeKeys())).toEqual(
        packCodeKeys(await keysOf(version)),
      );
    }
  }
});
