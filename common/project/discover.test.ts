import { expect, test } from "vitest";
import { discoverLocations } from "./discover.ts";
import { resolvePath } from "./paths.ts";
import { memoryFiles } from "./testing/memory-files.ts";

const defs = "import dagster as dg\ndefs = dg.Definitions()\n";

/** Each location as "root | working directory | target". */
function discovered(texts: Record<string, string>, top = "/p") {
  const files = Object.entries(texts).map(([path, text]) => [`/p/${path}`, text]);
  return discoverLocations(memoryFiles(Object.fromEntries(files)), top).locations.map(
    ({ root, workingDirectory, target }) =>
      `${root} | ${workingDirectory} | ${target.kind} ${"path" in target ? target.path : target.name}`,
  );
}

test("a lone definitions.py is loaded as -f would load it", () => {
  expect(discovered({ "definitions.py": defs })).toEqual(["/p | /p | file /p/definitions.py"]);
});

test("Dagster may be any of the modules that one statement imports", () => {
  const text = defs.replace("import dagster", "import os, os.path as p, dagster");
  expect(discovered({ "definitions.py": text })).toHaveLength(1);
});

test("projects in subfolders are found from each kind of project file", () => {
  expect(
    discovered({
      "a/pyproject.toml": '[tool.dagster]\nmodule_name = "a.definitions"',
      "a/src/a/definitions.py": defs,
      "b/dg.toml": '[project]\nroot_module = "b"\nautoload_defs = true',
      "b/b/defs/assets.py": "",
      "c/workspace.yaml":
        "load_from:\n- python_file: {relative_path: code/repo.py}\n- grpc_server: {port: 1}",
      "c/code/repo.py": defs,
      "d/dagster_cloud.yaml":
        "locations:\n- code_source: {package_name: d}\n  build: {directory: ./app}",
      "d/app/d/__init__.py": defs,
    }),
  ).toEqual([
    "/p/a | /p/a/src | module a.definitions",
    "/p/b | /p/b | defs-module b.defs",
    "/p/c | /p/c | file /p/c/code/repo.py",
    "/p/d | /p/d/app | package d",
  ]);
});

test("code that dagster_cloud.yaml deploys is listed once, as its own project has it", () => {
  expect(
    discovered({
      "dagster_cloud.yaml":
        "locations:\n- code_source: {package_name: a}\n  build: {directory: a/src}",
      "a/pyproject.toml": '[tool.dg.project]\nroot_module = "a"',
      "a/src/a/__init__.py": "",
      "a/src/a/definitions.py": defs,
    }),
  ).toEqual(["/p/a | /p/a/src | module a.definitions"]);
});

test("a package that no project file names is found by its outermost definitions", () => {
  expect(
    discovered({
      "pyproject.toml": "[project]",
      "src/shop/__init__.py": "",
      "src/shop/definitions.py": defs,
      "src/shop/sales/definitions.py": defs,
      "tests/definitions.py": defs,
    }),
  ).toEqual(["/p | /p/src | module shop.definitions"]);
});

test.each([
  ["from assets import orders", "/p/code | /p/code | file /p/code/definitions.py"],
  ["from .assets import orders", "/p | /p | module code.definitions"],
  ["import assets\nfrom code.jobs import all", "/p | /p | module code.definitions"],
  ["import json", "/p | /p | module code.definitions"],
])("beside an __init__.py, %j tells a script from a module", (imports, expected) => {
  const texts = { "code/__init__.py": "", "code/assets.py": "" };
  expect(discovered({ ...texts, "code/definitions.py": `${imports}\n${defs}` })).toEqual([
    expected,
  ]);
});

test("a script with assets is a location when nothing assembles definitions", () => {
  const script = "from dagster import asset\n@asset\ndef a(): ...";
  expect(discovered({ "hello.py": script })).toEqual(["/p | /p | file /p/hello.py"]);
});

test("so is a script whose job is made from a graph", () => {
  const script = "from dagster import graph\n@graph\ndef g(): ...\njob = g.to_job()";
  expect(discovered({ "hello.py": script })).toEqual(["/p | /p | file /p/hello.py"]);
});

test("a folder inside a project's package belongs to that project", () => {
  const texts = {
    "pyproject.toml": '[tool.dagster]\nmodule_name = "a"',
    "a/__init__.py": defs,
    "a/b/c.py": "",
  };
  expect(discovered(texts, "/p/a/b")).toEqual(["/p | /p | module a"]);
});

test("environments, ignored folders and plain Python hold no location", () => {
  expect(
    discovered({
      ".gitignore": "build/\n",
      "build/definitions.py": defs,
      "env/pyvenv.cfg": "",
      "env/lib/definitions.py": defs,
      "app.py": "defs = Definitions()",
    }),
  ).toEqual([]);
});

test("a dg workspace's projects go by their folder's name, and each has its own .venv", () => {
  const project = '[tool.dg.project]\nroot_module = "code"';
  const files = memoryFiles({
    "/p/dg.toml": '[workspace]\nprojects = [{ path = "a" }, { path = "./b/" }]',
    "/p/a/pyproject.toml": project,
    "/p/a/.venv/pyvenv.cfg": "",
    "/p/b/pyproject.toml": project,
    "/p/unlisted/pyproject.toml": project,
    "/p/unlisted/.venv/pyvenv.cfg": "",
  });
  const pythons = (top: string) =>
    discoverLocations(files, top).locations.map(({ name, python }) => [name, python]);
  expect(pythons("/p")).toEqual([
    ["a", "/p/a/.venv/bin/python"],
    ["b", undefined],
    ["unlisted", undefined],
  ]);
  expect(pythons("/p/a")).toEqual([["a", "/p/a/.venv/bin/python"]]);
});

test.each([
  ["pyproject.toml", 'index = "https://me:secret@host"\n[tool'],
  ["workspace.yaml", "index: https://me:secret@host\nload_from: ["],
])("a %s that does not parse is reported by its line, and never quoted", (name, text) => {
  const { problems } = discoverLocations(memoryFiles({ [`/p/${name}`]: text }), "/p");
  const message = expect.stringMatching(/^[^\n@]* at line 2, column \d+$/);
  expect(problems).toEqual([{ file: `/p/${name}`, message }]);
});

test("Windows paths keep their separator", () => {
  expect(resolvePath("c:\\work\\p", "../q/defs.py")).toBe("c:\\work\\q\\defs.py");
  expect(resolvePath("c:\\", "..")).toBe("c:\\");
});

test("an interpreter's path may start at the home folder", () => {
  const workspace = "load_from: [python_file: {relative_path: a.py, executable_path: ~/a/python}]";
  const files = {
    ...memoryFiles({ "/p/workspace.yaml": workspace, "/p/a.py": defs }),
    home: "/me",
  };
  expect(discoverLocations(files, "/p").locations).toMatchObject([{ python: "/me/a/python" }]);
});

test("a script that imports only an integration is no code location", () => {
  expect(discovered({ "notes.py": defs.replace("dagster as", "dagster_pipes as") })).toEqual([]);
});

test("a lone file of dbt assets is a code location", () => {
  const text = "from dagster_dbt import dbt_assets\n@dbt_assets(manifest=PATH)\ndef models(): ...";
  expect(discovered({ "shop.py": text })).toEqual(["/p | /p | file /p/shop.py"]);
});

test.for([
  "python_file: app/shop/definitions.py",
  "python_module: app.shop.definitions",
  "python_package: {package_name: shop, working_directory: app}",
])("a package that its own project file names is not listed again for %s", (entry) => {
  expect(
    discovered({
      "workspace.yaml": `load_from:\n- ${entry}`,
      "app/pyproject.toml": '[tool.dagster]\nmodule_name = "shop.definitions"',
      "app/shop/__init__.py": "from .definitions import defs",
      "app/shop/definitions.py": defs,
    }),
  ).toHaveLength(1);
});

test("two modules of one package stay two locations", () => {
  expect(
    discovered({
      "workspace.yaml": "load_from:\n- python_file: app/shop/reports.py",
      "app/pyproject.toml": '[tool.dagster]\nmodule_name = "shop.definitions"',
      "app/shop/reports.py": defs,
      "app/shop/definitions.py": defs,
    }),
  ).toHaveLength(2);
});
