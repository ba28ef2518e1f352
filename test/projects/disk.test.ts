/** What only a real disk can hold: links, and bytes that are not UTF-8. */
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { walkFolders } from "../../common/project/walk.ts";
import { disk } from "../../language-server/disk.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { writeProject } from "../rules/support.ts";

function emptyFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "daglens-disk-")));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("links are followed until they lead back", () => {
  const top = emptyFolder();
  for (const name of ["a", "b"]) mkdirSync(join(top, name));
  const links = { self: ".", "a/up": "..", "a/to_b": "../b", "b/to_a": "../a" };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, join(top, link));

  const walked = walkFolders(disk, top).map(({ path }) => relative(top, path));

  expect(walked).toEqual(["", "a", "b", "a/to_b", "b/to_a"]);
});

test.for([
  'dg.Definitions(dg.load_assets_from_package_name("shop"))',
  "dg.load_defs(shop)",
  'dg.Definitions([dg.AssetSpec(file.stem) for file in Path("shop").rglob("o*.py")])',
  'dg.Definitions([dg.AssetSpec("orders") for _ in os.walk("shop")])',
])("%s does not go round links that loop", async (defs) => {
  const folder = writeProject(emptyFolder(), {
    "pyproject.toml": '[tool.dagster]\nmodule_name = "definitions"',
    "definitions.py": `import os, shop, dagster as dg\nfrom pathlib import Path\ndefs = ${defs}`,
    "shop/__init__.py": "",
    "shop/orders.py": "import dagster as dg\n@dg.asset\ndef orders(): ...",
  });
  for (const name of ["again", "twice"]) symlinkSync(".", join(folder, "shop", name));

  const { assets, gaps } = (await openWorkspace({ folders: [folder] })).locations[0]!.repository;

  expect([assets.map(({ key }) => key), gaps]).toEqual([["orders"], []]);
});

const code = (comment: string, description: string): string =>
  `# ${comment}\nimport dagster as dg\ndefs = dg.Definitions(assets=[dg.AssetSpec("a", description="${description}")])\n`;

async function opened(bytes: Buffer) {
  const folder = emptyFolder();
  const file = join(folder, "definitions.py");
  writeFileSync(join(folder, "pyproject.toml"), '[tool.dagster]\nmodule_name = "definitions"');
  writeFileSync(file, bytes);
  const workspace = await openWorkspace({ folders: [folder] });
  const { gaps, assets } = workspace.locations[0]!.repository;
  return { reasons: gaps.map(({ cause }) => cause.reason), text: assets[0]?.spec.description };
}

test.for(["latin1", "utf16le"] as const)("a file in %s is said not to be UTF-8", async (name) => {
  const mark = name === "utf16le" ? "\ufeff" : "";
  const { reasons } = await opened(Buffer.from(mark + code("menu", "café"), name));
  expect(reasons).toEqual(["the file is not UTF-8"]);
});

test.for([
  ["a declared encoding", "-*- coding: latin-1 -*-", "café", "latin1"],
  ["a stray byte in a comment", "café", "tea", "latin1"],
  ["a replacement character", "menu", "caf\ufffd", "utf8"],
] as const)("%s is read as Python reads it", async ([, comment, text, encoding]) => {
  expect(await opened(Buffer.from(code(comment, text), encoding))).toEqual({ reasons: [], text });
});
