/** The command line as an agent uses it: the skill's commands, and `--json` throughout. */
import { execFile, execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { root } from "../../scripts/setup/checkout.ts";
import { shellLines } from "../manual/pages.ts";
import { sharedProject } from "../support/fixtures.ts";

const read = (path: string) => readFileSync(join(root, path), "utf8");
const skill = read("docs/skills/daglens/SKILL.md");
const it = sharedProject({ "definitions.py": read("examples/bike-hire/definitions.py") });

function shell(line: string) {
  const env = { ...it.env, PATH: `${join(root, "bin")}:${it.env.PATH}` };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile("sh", ["-c", line], { cwd: it.root, env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

beforeAll(async () => {
  const commit = "git init -qb main && git add . && git -c user.name=t -c user.email= commit -qm t";
  execFileSync("sh", ["-c", commit], { cwd: it.root, env: it.env });
  await it.keepRunner();
});

test("the skill is named as its folder is, and each of its commands works", async () => {
  expect(parse(skill.split("---")[1]!)).toEqual({
    name: "daglens",
    description: expect.any(String),
  });
  const lines = shellLines(skill);
  expect(lines.length).toBeGreaterThan(5);
  for (const line of lines) {
    const { code, stdout, stderr } = await shell(line);
    expect(code, `${line}\n${stderr}`).toBe(0);
    if (line.includes("--json")) expect(JSON.parse(stdout), line).toBeTypeOf("object");
  }
});

test("with --json, standard output is one document, for a refusal too", async () => {
  const refused = (code: string) => [2, { error: { code, message: expect.any(String) } }];
  const outcomes = {
    "run refresh --partition 2025-06-01": [0, { state: "succeeded" }],
    "runs retry --all": [0, { state: "succeeded" }],
    "runs cancel": [0, { outcome: "succeeded" }],
    migrate: [0, { written: false, rewrites: [], handWork: [] }],
    "materialize nothing": refused("unmatched-selection"),
    "backfill cancel": refused("bad-request"),
    "check --no-such-flag": refused("bad-request"),
  };
  for (const [words, expected] of Object.entries(outcomes)) {
    const { code, stdout } = await shell(`daglens ${words} --json`);
    expect([code, JSON.parse(stdout)], words).toMatchObject(expected);
  }
});
