/** The three ways to get Daglens, each made from a copy of the source and used away from it. */
import { execFile } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, parse, relative, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { bindingPackage } from "../../runner/tables/engine/binding-package.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import type { Project } from "../support/project.ts";

const bikeHire = {
  "definitions.py": fs.readFileSync(join(root, "examples/bike-hire/definitions.py"), "utf8"),
};

/** What both packages need at run time: one of each, and nothing that matches none. */
const engine = [
  /^package\.json$/,
  /^(LICENSE(\.txt)?|README\.md|CHANGELOG\.md)$/i,
  /^dist\/cli\.cjs$/,
  /^dist\/mcp\.js$/,
  /^dist\/runner\.js$/,
  /^dist\/inspect-store\.js$/,
  /^dist\/table-engine\.js$/,
  /^dist\/code-keys\.js$/,
  /^dist\/third-party-notices\.txt$/,
  /^dist\/(web-tree-sitter|tree-sitter-python|minijinja_js_bg)\.wasm$/,
  /^dist\/sqlite\/[\w-]+\.node$/,
  /^dist\/worker\/[\w/]+\.(py|txt)$/,
  /^docs\/rules\/[\w-]+\.md$/,
  /^docs\/skills\/daglens\/SKILL\.md$/,
];

function expectOnly(files: string[], kinds: RegExp[]) {
  expect(files.filter((file) => !kinds.some((kind) => kind.test(file)))).toEqual([]);
  expect(kinds.filter((kind) => !files.some((file) => kind.test(file)))).toEqual([]);
}

function filesIn(folder: string) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return files.map(({ parentPath, name }) => relative(folder, join(parentPath, name)));
}

/** As a fresh clone has it: with no build. */
function copyOfSource(it: Project) {
  const copy = join(it.scratch, "source");
  const made = /^(\.git|\.tools|node_modules|dist|test|test-results|examples|daglens.*)$/;
  const filter = (path: string) => !made.test(relative(root, path));
  fs.cpSync(root, copy, { recursive: true, filter });
  return copy;
}

/** Stands in for `npm ci`. */
function withPackages(source: string) {
  fs.symlinkSync(join(root, "node_modules"), join(source, "node_modules"));
  // A lock file that seemed new would have the packages installed again, through that link.
  fs.utimesSync(join(source, "package-lock.json"), 0, 0);
  return source;
}

/** With the scratch folder for a home, and no registry. */
async function shell(it: Project, cwd: string, line: string, env = {}) {
  const PATH = `${it.scratch}/global/bin:${dirname(process.execPath)}:${process.env.PATH}`;
  const npm = { npm_config_offline: "true", npm_config_prefix: join(it.scratch, "global") };
  const options = { cwd, env: { ...it.env, PATH, ...npm, ...env } };
  return (await promisify(execFile)("sh", ["-ec", line], options)).stdout;
}

test("the tarball of a fresh clone holds the command line, which runs the example", async () => {
  const it = project(bikeHire);
  const source = withPackages(copyOfSource(it));
  await shell(it, source, 'npm install --global "./$(npm pack)"');
  fs.rmSync(source, { recursive: true });
  expectOnly(filesIn(join(it.scratch, "global/lib/node_modules/daglens")), [
    ...engine,
    /^bin\/(daglens|package\.json)$/,
    /^scripts\/install\/(node|postinstall)\.js$/,
  ]);

  const daglens = (words: string, env = {}) => shell(it, it.root, `daglens ${words}`, env);
  expect(await daglens("check")).toBe("No problems found.\n");
  expect(await daglens("graph")).toContain("└─ busiest_stations");
  expect(await daglens("materialize --select '*' --latest")).toMatch(/Run \w+ succeeded/);
  expect(await daglens("doctor --files-only")).toMatch(/✓ Store.*No problems found/s);

  // As where the install had no leave to fetch a newer Node.
  it.write({
    "../old.cjs": 'Object.defineProperty(process.versions, "node", { value: "20.19.0" })',
    "../old/node": `#!/bin/sh\n[ "$1" = --version ] && echo v20.19.0 && exit\nexec "${process.execPath}" "$@"`,
  });
  fs.chmodSync(join(it.scratch, "old/node"), 0o755);
  fs.symlinkSync("/bin/sh", join(it.scratch, "old/sh"));
  const onOldNode = {
    NODE_OPTIONS: `--require "${join(it.scratch, "old.cjs")}"`,
    PATH: `${it.scratch}/global/bin:${it.scratch}/old`,
  };
  await it.stopRunner();
  expect(await daglens("check", onOldNode)).toBe("No problems found.\n");
  const refusal = expect.stringContaining("Running needs Node 22 or later");
  await expect(daglens("runs", onOldNode)).rejects.toMatchObject({ code: 2, stderr: refusal });
  const checkup = daglens("doctor --files-only", onOldNode);
  await expect(checkup).rejects.toMatchObject({ code: 1, stdout: refusal });
});

test("a global install from a git URL builds, has DuckDB, and outlives npm's clone", async () => {
  const it = project(bikeHire);
  const source = copyOfSource(it);
  // Installing the build's packages twice over takes minutes, so this clone copies our own build.
  const { devDependencies, ...bare } = manifest;
  it.write({
    "../source/package.json": JSON.stringify(bare),
    "../source/scripts/build.ts": `import { cpSync, mkdirSync, symlinkSync } from "node:fs";
      cpSync(${JSON.stringify(join(root, "dist"))}, "dist", { recursive: true });
      mkdirSync("node_modules", { recursive: true });
      symlinkSync(${JSON.stringify(join(root, "node_modules/@duckdb"))}, "node_modules/@duckdb");`,
  });
  it.remove("../source/package-lock.json");
  const commit = "git init -q && git add . && git -c user.name=test -c user.email= commit -qm test";
  await shell(it, source, commit);
  await shell(it, it.scratch, `npm install --global "git+file://${source}"`);
  fs.rmSync(source, { recursive: true });
  expect(await shell(it, it.root, "daglens check")).toBe("No problems found.\n");
  await shell(it, it.root, "daglens materialize --select '*' --latest");
  expect(await shell(it, it.root, "daglens preview busiest_stations")).toContain("Library");
});

test("the VSIX holds the extension, its notices, and no path of this machine", async () => {
  const it = project({});
  let vsix = process.env.DAGLENS_VSIX;
  if (vsix === undefined) {
    const source = withPackages(copyOfSource(it));
    await shell(it, source, "npm run package");
    vsix = join(source, "daglens.vsix");
  }
  expect(fs.statSync(vsix).size).toBeLessThan(60e6);
  await it.runPython("-m", "zipfile", "--extract", resolve(vsix), ".");
  const files = filesIn(join(it.root, "extension"));
  expectOnly(files, [
    ...engine,
    /^dist\/extension\.cjs$/,
    /^dist\/language-server\.js$/,
    /^dist\/webview\.(js|css)$/,
    /^dist\/duckdb\/duckdb\.node$/,
    /^dist\/duckdb\/libduckdb\.(so|dylib)$/,
    /^extension\/media\//,
  ]);

  const platform = `${process.platform}-${process.arch}`;
  expect(files.filter((file) => file.endsWith(".node")).sort()).toEqual([
    "dist/duckdb/duckdb.node",
    `dist/sqlite/${platform}.node`,
  ]);
  expect(it.read("extension.vsixmanifest")).toContain(`TargetPlatform="${platform}"`);

  const steps = manifest.contributes.walkthroughs.flatMap(({ steps }) => steps);
  const named = [manifest.icon, ...steps.map(({ media }) => media.markdown)];
  expect(files).toEqual(expect.arrayContaining(named));
  expect(it.read("extension.vsixmanifest")).toMatch(
    /<Description[^>]*>\w.*<Categories>\w.*<Icon>/s,
  );
  const notices = it.read("extension/dist/third-party-notices.txt");
  for (const name of [
    "better-sqlite3",
    "@duckdb/node-bindings",
    "tree-sitter-python",
    "d3-zoom",
    "react",
    "yaml",
  ]) {
    expect(notices).toContain(`\n${name} `);
  }
  // A link into the checkout would have to pass through its packages, its tools or its build.
  const places = ["node_modules", ".tools", "dist"].map((folder) => `"${join(root, folder)}`);
  const reachesBack = (file: string) =>
    places.some((place) => it.read(`extension/${file}`).includes(place));
  expect(files.filter(reachesBack)).toEqual([]);
});

test("an install is offered DuckDB's binding for each platform, in the version of its bundled client", () => {
  const binding = join(root, "node_modules/@duckdb/node-bindings/package.json");
  const { optionalDependencies } = JSON.parse(fs.readFileSync(binding, "utf8"));
  expect(manifest.optionalDependencies).toEqual(optionalDependencies);
  const platforms = fs.readdirSync(join(root, "dist/sqlite")).map((file) => parse(file).name);
  expect(platforms.map(bindingPackage).sort()).toEqual(Object.keys(optionalDependencies).sort());
});

test("the lock file names no registry, and keeps an older npm from compiling SQLite", () => {
  const { packages } = JSON.parse(fs.readFileSync(join(root, "package-lock.json"), "utf8"));
  expect(Object.keys(packages).filter((name) => "resolved" in packages[name])).toEqual([]);
  expect(packages["node_modules/better-sqlite3"].gypfile).toBe(false);
});
