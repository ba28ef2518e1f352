/** `daglens check`, as a terminal or CI runs it. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/setup/checkout.ts";
import { writeProject } from "./support.ts";

const assets = `import dagster as dg

@dg.asset
def orders(): ...

@dg.asset(deps=["order"])
def report(ordres): ...
`;

/** With no `PATH`, there is no Python to be found. */
function check(files: Record<string, string>, ...args: string[]) {
  const cwd = realpathSync(mkdtempSync(path.join(tmpdir(), "daglens-check-")));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeProject(path.join(cwd, "shop"), files);
  const argv = [path.join(root, "bin", "daglens"), "check", ...args];
  return spawnSync(process.execPath, argv, { cwd, env: {}, encoding: "utf8" });
}

test("people get excerpts, and an error fails the command", () => {
  const { status, stdout } = check({ "definitions.py": assets }, "shop");
  expect(status).toBe(1);
  expect(stdout).toMatchInlineSnapshot(`
    "shop/definitions.py:6:17: warning[near-miss-dependency]: No asset has the key \`order\`, so Dagster invents an external one and links nothing. Did you mean \`orders\`?
      6 | @dg.asset(deps=["order"])
        |                 ^^^^^^^

    shop/definitions.py:7:12: error[unresolved-asset-input]: No asset has the key \`ordres\`. Did you mean \`orders\`?
      7 | def report(ordres): ...
        |            ^^^^^^

    Found 1 error, 1 warning.
    "
  `);
});

test("programs get JSON, and a warning alone passes", () => {
  const files = { "definitions.py": assets.replace("ordres", "") };
  const { status, stdout } = check(files, "shop", "--json");
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toEqual([
    {
      file: "definitions.py",
      line: 6,
      column: 17,
      severity: "warning",
      rule: "near-miss-dependency",
      message: expect.stringContaining("`orders`"),
    },
  ]);
});

test("GitHub gets annotations, in which a user's text starts no command", () => {
  const files = {
    "a,b.py":
      'import dagster as dg\n@dg.asset(group_name="x\\n::stop-commands::%")\ndef a(): ...\n',
  };
  const [annotation, summary] = check(files, "shop", "--github").stdout.split("\n");
  expect(annotation).toMatch(
    /^::error file=shop\/a%2Cb.py,line=2,col=22,title=invalid-name::`x%0A::stop-commands::%25`/,
  );
  expect(summary).toBe("Found 1 error.");
});

test("a file that does not parse is named, since it has not been checked", () => {
  const { stderr } = check({ "definitions.py": `${assets}\ndef broken(:\n` }, "shop");
  expect(stderr).toMatch(/^shop\/definitions.py:9: not fully checked/);
});

test.for([
  ["missing", "missing is not a folder"],
  ["shop", "No Dagster definitions were found"],
])("the folder %s is refused", ([folder, cause]) => {
  const { status, stderr } = check({ "notes.py": "" }, folder);
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
});
