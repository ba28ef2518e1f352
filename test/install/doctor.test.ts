/** `daglens doctor`, on setups that are broken in each of the ways that it knows. */
import Sqlite from "better-sqlite3";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import type { Checkup } from "../../common/protocol/checkup.ts";
import { project } from "../support/fixtures.ts";
import { definitions, type Project } from "../support/project.ts";

const code = definitions(`
  note("imported")
  @dg.asset
  def orders(): ...`);

async function doctor(it: Project, args: string[] = [], env: Record<string, string> = {}) {
  const command = it.start(["doctor", "--json", ...args], env);
  const exit = await command.exit;
  const { healthy, sections } = JSON.parse(command.output) as Checkup & { healthy: boolean };
  const findings = sections.flatMap((section) => section.findings);
  expect([exit, healthy]).toEqual(
    findings.some(({ state }) => state === "error") ? [1, false] : [0, true],
  );
  return {
    output: command.output,
    of: (subject: string) => findings.filter((finding) => finding.subject === subject),
    errors: findings
      .filter(({ state }) => state === "error")
      .map(({ subject, message }) => `${subject}: ${message}`),
  };
}

const error = (pattern: RegExp) => expect.stringMatching(pattern);

/** Every file's size and time, but for SQLite's index of locks, which a reader has to mark. */
function contents(folder: string) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => !name.endsWith("-shm"))
    .map((name) => {
      const { size, mtimeMs } = fs.statSync(join(folder, name));
      return `${name} ${size} ${mtimeMs}`;
    });
}

/** An interpreter without Dagster, and where its packages go. */
async function bareEnvironment(it: Project, folder = "bare") {
  await it.runPython("-m", "venv", "--without-pip", folder);
  const [packages] = fs.globSync(`${folder}/lib/*/site-packages`, { cwd: it.root });
  return { python: join(it.root, folder, "bin", "python"), packages: packages! };
}

test("a sound setup is described, with nothing imported, written or given away", async () => {
  const it = project({
    ...code,
    ".env": "API_KEY=hunter2\n",
    "../dagster/dagster.yaml":
      "run_launcher: { module: far, class: Away, config: { key: hunter2 } }",
  });
  const before = contents(it.scratch);
  const { code: exit, output } = await it.daglens("doctor");
  expect(output).toMatch(/✓ Code location +definitions.py/);
  expect(output).toContain(`${it.python} (Python 3.`);
  expect(output).toMatch(/✓ Dagster +1\.\d+\.\d+/);
  expect(output).toContain(`✓ Instance       ${it.dagsterHome}`);
  expect(output).toContain(`✓ Store          ${it.dataFolder}`);
  expect(output).toMatch(/No problems found.\n$/);
  expect(output).not.toContain("hunter2");
  expect(exit).toBe(0);
  expect(contents(it.scratch)).toEqual(before);
});

test("an interpreter that is missing, is no Python, or has the wrong Dagster", async () => {
  const it = project(code);
  const errorsWith = async (python: string) => (await doctor(it, ["--python", python])).errors;
  const none = await doctor(it, [], { PATH: "", VIRTUAL_ENV: "" });
  expect(none.errors).toEqual([error(/^interpreter: No Python interpreter was found/)]);
  expect(await errorsWith("gone/python")).toEqual([error(/^interpreter: It does not exist/)]);
  expect(await errorsWith("/bin/true")).toEqual([error(/^interpreter: It does not start/)]);

  const { python, packages } = await bareEnvironment(it);
  expect(await errorsWith(python)).toEqual([error(/^dagster: Dagster is not installed/)]);
  it.write({ [`${packages}/dagster.py`]: '__version__ = "1.5.0"' });
  expect(await errorsWith(python)).toEqual([error(/^dagster: .* has Dagster 1.5.0/)]);
  it.write({ [`${packages}/dagster.py`]: "import pydantic" });
  expect(await errorsWith(python)).toEqual([error(/^dagster: .*No module named 'pydantic'/)]);
  it.write({ [`${packages}/dagster.py`]: "import os; os._exit(9)" });
  expect(await errorsWith(python)).toEqual([error(/^dagster: Python crashed/)]);
});

test.each([
  ["workspace.yaml", "load_from:\n  - python_file: [hunter2\n"],
  ["pyproject.toml", '[tool.dagster]\nindex = "https://me:hunter2@host\n'],
])("a broken %s is named, and not quoted", async (name, text) => {
  const { errors, of, output } = await doctor(project({ [name]: text }), ["--files-only"]);
  expect(errors).toEqual([error(/^project: It cannot be read.*line \d/i)]);
  expect(of("project")[0]?.found).toContain(name);
  expect(output).not.toContain("hunter2");
});

test("a folder with no definitions, and one that does not exist", async () => {
  const it = project({});
  expect((await doctor(it, ["--files-only"])).errors).toEqual([error(/No Dagster definitions/)]);
  expect(await it.daglens("doctor", "gone")).toEqual({ code: 2, output: error(/not a folder/) });
});

test("each code location is looked for, with its own interpreter", async () => {
  const it = project({
    ...code,
    "workspace.yaml": `load_from:
      - python_file: { relative_path: gone.py, executable_path: bare/bin/python }
      - python_module: { module_name: shop.defs, executable_path: bare/bin/python }
      - python_module: { module_name: shop.gone, executable_path: bare/bin/python }
      - python_file: { relative_path: definitions.py, executable_path: lost/bin/python }`,
  });
  const { packages } = await bareEnvironment(it);
  it.write({
    [`${packages}/shop/__init__.py`]: 'open("out.txt", "w").write("imported")',
    [`${packages}/shop/defs.py`]: "",
  });
  expect((await doctor(it)).errors).toEqual([
    error(/^location: .*gone.py does not exist/),
    error(/^location: shop.gone is not in .*, and is not installed/),
    error(/^dagster: Dagster is not installed for .*bare/),
    error(/^interpreter: .*correct it in the project's files/),
  ]);
  expect(it.notes()).toEqual([]);
});

test("--files-only starts no interpreter", async () => {
  const it = project({ ...code, ".venv/bin/python": "#!/bin/sh\necho started > out.txt" });
  fs.chmodSync(join(it.root, ".venv/bin/python"), 0o755);
  const { of } = await doctor(it, ["--files-only"], { VIRTUAL_ENV: "" });
  expect(of("interpreter")).toMatchObject([{ state: "unchecked", found: error(/\.venv/) }]);
  expect(it.notes()).toEqual([]);
  await doctor(it, [], { VIRTUAL_ENV: "" });
  expect(it.notes()).toEqual(["started"]);
});

describe("the instance", () => {
  const config = (text: string) => ({ "../dagster/dagster.yaml": text });
  test.each([
    ["is relative, by .env", { ".env": "DAGSTER_HOME=." }, /DAGSTER_HOME is \.\. It must be/],
    ["has no YAML", config("a: 1\npassword: hunter2: x"), /not valid YAML at line 2/],
    [
      "has wrong settings",
      config("telemetry: { enabled: hunter2 }\nstorge: hunter2"),
      /no setting storge; telemetry.enabled is not valid/,
    ],
    [
      "lacks what its storage needs",
      config(`storage: { postgres: { postgres_db:
        { username: { env: DB_USER }, password: hunter2, hostname: db, db_name: runs } } }`),
      /needs dagster_postgres to be installed and DB_USER to be set/,
    ],
  ])("%s", async (_, files, message) => {
    const { errors, output } = await doctor(project({ ...code, ...files }));
    expect(errors).toEqual([error(message)]);
    expect(output).not.toContain("hunter2");
  });

  test("has a .env that is not UTF-8", async () => {
    const it = project(code);
    fs.writeFileSync(join(it.root, ".env"), "\uFEFFREGION=north\r\n", "utf16le");
    expect((await doctor(it)).errors).toEqual([error(/^instance: .*\.env is not UTF-8/)]);
  });

  test("is missing, and is not made", async () => {
    const it = project(code, { environment: "solids" });
    const home = join(it.scratch, "gone");
    const { errors } = await doctor(it, [], { DAGSTER_HOME: home });
    expect(errors).toEqual([error(/^instance: DAGSTER_HOME is .*gone/)]);
    expect(fs.existsSync(home)).toBe(false);
  });
});

test("--load imports the code, and the store is then looked at but never changed", async () => {
  const it = project(code);
  const storeErrors = async (env = {}) => {
    const before = contents(dirname(it.dataFolder));
    const { errors } = await doctor(it, ["--files-only"], env);
    expect(contents(dirname(it.dataFolder))).toEqual(before);
    return errors;
  };
  // Held, so that the runner stays until it is stopped.
  await it.runner();
  const { of } = await doctor(it, ["--load"]);
  expect(of("location")[0]?.message).toBe("It loads, with 1 asset and 0 jobs.");
  expect(of("store")).toMatchObject([{ state: "ok" }]);
  expect(of("runner")[0]?.found).toBe(`process ${(await it.runner()).pid}`);
  await it.stopRunner();
  await expect.poll(() => it.processes()).toEqual([]);
  expect(await storeErrors()).toEqual([]);

  const file = fs.globSync(join(it.dataFolder, "*.sqlite"))[0]!;
  const sound = fs.readFileSync(file);
  new Sqlite(file).exec("pragma user_version = 99").close();
  expect(await storeErrors()).toEqual([error(/a newer Daglens wrote it/)]);
  for (const damaged of [sound.fill(7, 8192), "no database"]) {
    fs.writeFileSync(file, damaged);
    expect(await storeErrors()).toEqual([error(/the file is damaged/)]);
  }
  expect(await storeErrors({ DAGLENS_HOME: file })).toEqual([
    error(/is not a folder.*DAGLENS_HOME/),
  ]);
});
