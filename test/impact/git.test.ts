/** `daglens impact` in the states that a repository can be in. */
import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { python, Repository } from "./repository.ts";

const shop = (rate = 2) => ({
  "definitions.py": python(`
    from rates import convert
    @dg.asset
    def revenue():
        return convert(10)
    defs = dg.Definitions([revenue])`),
  "rates.py": `def convert(amount):\n    return amount * ${rate}\n`,
});
const within = (folder: string, files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
const unbranched = (files: Record<string, string> = shop()) =>
  project(files, { kind: Repository }) as Repository;
const repository = (files?: Record<string, string>) => unbranched(files).branch();
const changed = { changed: ["revenue"] };

describe("the working tree", () => {
  test("an edit counts whether it is unstaged, staged or committed, and not once it is undone", async () => {
    const it = repository();
    expect(await it.lists()).toEqual({});
    it.write(shop(3));
    expect(await it.lists()).toEqual(changed);
    it.git("add", "--all");
    expect(await it.lists()).toEqual(changed);
    it.commit();
    expect(await it.lists()).toEqual(changed);
    it.write(shop());
    expect(await it.lists()).toEqual({});
  });

  test("untracked, deleted and renamed files count, whatever their names", async () => {
    const asset = (name: string) => python(`@dg.asset\ndef ${name}(): ...`);
    const folder = 'a "b"\tç\n-c';
    const it = repository(
      within(folder, {
        "definitions.py": python(`
          import parts
          defs = dg.Definitions(dg.load_assets_from_package_module(parts))`),
        "parts/__init__.py": "",
        "parts/gone.py": asset("gone"),
        "parts/moved.py": asset("moved"),
      }),
    );
    it.git("-C", folder, "mv", "parts/moved.py", "parts/größe.py");
    it.remove(`${folder}/parts/gone.py`);
    it.write(within(`${folder}/parts/new`, { "__init__.py": "", "fresh.py": asset("fresh") }));
    const { added, removed, unknown } = await it.impact();
    expect({ added, removed, unknown }).toEqual({
      added: ["fresh"],
      removed: ["gone"],
      unknown: [],
    });
  });

  test("line endings from autocrlf are no change", async () => {
    const it = repository({ ...shop(), "rates.py": 'def convert(_):\n    return """a\nb"""\n' });
    it.remove("rates.py", "definitions.py");
    it.git("-c", "core.autocrlf=true", "checkout", "--", ".");
    expect(it.read("rates.py")).toContain("\r\n");
    expect(await it.lists()).toEqual({});
    it.edit("rates.py", "a\r\n", "c\r\n");
    expect(await it.lists()).toEqual(changed);
  });

  test("ignored files are the same on both sides", async () => {
    const it = repository({
      ".gitignore": ".env\ngenerated/\n",
      ".env": "REGION=north\n",
      "generated/tables.py": 'TABLE = "orders"\n',
      "definitions.py": python(`
        import os
        from generated.tables import TABLE
        @dg.asset(name=TABLE, key_prefix=os.environ["REGION"])
        def table(): return 1
        defs = dg.Definitions([table])`),
    });
    expect(await it.lists()).toEqual({});
    it.edit("definitions.py", "return 1", "return 2");
    expect(await it.lists()).toEqual({ changed: ["north/orders"] });
  });

  test("a link leads to its target as that was, also if the link is ignored", async () => {
    const { "rates.py": rates, ...rest } = shop();
    for (const ignored of ["", "rates.py\n!library/*"]) {
      const it = unbranched({ ...rest, ".gitignore": ignored, "library/rates.py": rates });
      fs.symlinkSync("library/rates.py", join(it.root, "rates.py"));
      fs.symlinkSync(".", join(it.root, "library", "here"));
      fs.symlinkSync("circle", join(it.root, "circle"));
      it.branch();
      expect(await it.lists()).toEqual({});
      it.edit("library/rates.py", "* 2", "* 3");
      expect(await it.lists()).toEqual(changed);
    }
  });

  test("a project in a subfolder of a linked worktree, which may be new or gone", async () => {
    const it = repository(within("teams/shop", shop()));
    it.git("worktree", "add", "--quiet", "-b", "other", "../tree");
    it.write({ ...within("../tree/teams/shop", shop(3)), ...within("../tree/teams/new", shop()) });
    expect(await it.lists(undefined, "../tree/teams/shop")).toEqual(changed);
    expect(await it.lists(undefined, "../tree/teams/new")).toEqual({ added: ["revenue"] });
    expect(await it.lists(undefined, "teams/shop")).toEqual({});
    it.remove("teams");
    expect(await it.lists()).toEqual({ removed: ["revenue"] });
  });

  test("what a sparse checkout leaves out is not removed", async () => {
    const other = { "other/definitions.py": python("@dg.asset\ndef other(): ...") };
    const it = repository({ ...within("shop", shop()), ...other });
    it.git("sparse-checkout", "set", "shop");
    expect(await it.lists()).toEqual({});
  });

  test("a submodule is read at its old commit, and is unknown if it is not checked out", async () => {
    const { "rates.py": rates, "definitions.py": entry } = shop();
    const it = unbranched({
      "definitions.py": entry.replace("from rates", "from library.rates"),
      "../library/rates.py": rates,
    }).branch("../library");
    it.git("init", "--quiet", "--initial-branch", "main");
    it.git("submodule", "add", "--quiet", join(it.scratch, "library"), "library");
    it.branch();
    expect(await it.lists()).toEqual({});
    it.edit("library/rates.py", "* 2", "* 3");
    expect(await it.lists()).toEqual(changed);
    it.commit("library");
    it.commit();
    expect(await it.lists()).toEqual(changed);
    it.git("submodule", "deinit", "--quiet", "--force", "library");
    expect((await it.impact()).unknown).toContain("library");
  });

  test("nothing is written, and no program that the repository names is run", async () => {
    const it = repository({ ...shop(), ".gitattributes": "*.py filter=note diff=note\n" });
    it.write({ ...shop(3), "../note.sh": `#!/bin/sh\necho ran >> ${it.root}/out.txt\ncat\n` });
    const note = join(it.scratch, "note.sh");
    fs.chmodSync(note, 0o755);
    const names = ["core.fsmonitor", "filter.note.clean", "filter.note.smudge", "diff.external"];
    for (const name of [...names, "diff.note.textconv"]) it.git("config", name, note);
    const stamps = () =>
      fs
        .readdirSync(it.root, { recursive: true, encoding: "utf8" })
        .map((name) => [name, fs.statSync(join(it.root, name)).mtimeMs]);
    const before = stamps();
    expect(await it.lists()).toEqual(changed);
    expect(stamps()).toEqual(before);
    it.git("status");
    expect(it.notes()).toContain("ran");
  });
});

describe("the base", () => {
  test("is the merge base, so that later work on the main branch does not count", async () => {
    const it = repository();
    const commit = it.git("rev-parse", "HEAD");
    it.git("checkout", "--quiet", "main");
    it.write(shop(3));
    expect(await it.lists()).toEqual(changed);
    it.commit();
    expect(await it.lists()).toEqual({});
    expect(await it.lists("HEAD~1")).toEqual(changed);
    it.git("checkout", "--quiet", "work");
    expect(await it.impact()).toMatchObject({ base: { revision: "main", commit }, changed: [] });
  });

  test("is by default on the remote's own branch, or else on main or master", async () => {
    const it = repository();
    const revisionIn = async (folder?: string) =>
      (await it.impact(undefined, folder)).base.revision;
    it.git("clone", "--quiet", ".", "../of-work");
    expect(await revisionIn("../of-work")).toBe("origin/main");
    it.git("branch", "--move", "main", "master");
    expect(await revisionIn()).toBe("master");
    it.git("branch", "--move", "master", "trunk");
    await expect(it.impact()).rejects.toThrow("Name the revision");
    it.git("clone", "--quiet", "--bare", ".", "../remote");
    it.git("-C", "../remote", "symbolic-ref", "HEAD", "refs/heads/trunk");
    it.git("clone", "--quiet", "../remote", "../of-trunk");
    expect(await revisionIn("../of-trunk")).toBe("origin/trunk");
  });

  test("each reason for having none is said plainly", async () => {
    const it = unbranched();
    await expect(it.impact()).rejects.toThrow("is not in a git repository");
    it.git("init", "--quiet", "--initial-branch", "main");
    await expect(it.impact()).rejects.toThrow("no commits yet");
    it.branch();
    await expect(it.impact("mian")).rejects.toThrow('no revision "mian". Did you mean main?');
    for (const odd of ["--output=out.txt", "main..work", "^main", "main:rates.py"])
      await expect(it.impact(odd)).rejects.toThrow(`no revision "${odd}"`);
    it.git("checkout", "--quiet", "--orphan", "apart");
    it.write(shop(3));
    it.commit();
    await expect(it.impact()).rejects.toThrow("no commit in common with main");
  });

  test("a shallow or partial clone that lacks it is refused, and nothing is fetched", async () => {
    const it = repository();
    it.write(shop(3));
    it.commit();
    it.git("config", "uploadpack.allowFilter", "true");
    const clone = (name: string, ...flags: string[]) => {
      it.git("clone", "--quiet", ...flags, `file://${it.root}`, `../${name}`);
      return it.impact(undefined, `../${name}`);
    };
    await expect(clone("one", "--depth=1")).rejects.toThrow("shallow clone");
    await expect(clone("all", "--depth=1", "--no-single-branch")).rejects.toThrow("shallow clone");
    expect(await clone("enough", "--depth=2", "--no-single-branch")).toMatchObject(changed);
    await expect(clone("partial", "--filter=blob:none")).rejects.toThrow("partial clone");
    it.git("-C", "../partial", "diff", "origin/main");
    expect(await it.lists(undefined, "../partial")).toEqual(changed);
  });
});

test("the command needs no Python, and refuses without git", async () => {
  const it = repository();
  it.write(shop(3));
  const run = async (words: string[], env?: Record<string, string>) => {
    const command = it.start(["impact", ...words], env);
    return { code: await command.exit, output: command.output };
  };
  const tools = join(it.scratch, "tools");
  fs.mkdirSync(tools);
  expect(await run([], { PATH: tools })).toEqual({
    code: 2,
    output: "Comparing with a revision needs git, which is not on PATH.\n",
  });
  const git = it.env.PATH!.split(":").map((folder) => join(folder, "git"));
  fs.symlinkSync(git.find(fs.existsSync)!, join(tools, "git"));
  const { code, output } = await run(["--json", "-f", "definitions.py"], { PATH: tools });
  expect(code).toBe(0);
  expect(JSON.parse(output)).toMatchObject({ ...changed, added: [], downstream: [], unknown: [] });
});
