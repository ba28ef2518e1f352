/** Runs the manual's commands in a shell, in their order, in the example that they are about. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { program } from "../../cli/program.ts";
import manifest from "../../package.json" with { type: "json" };
import { root } from "../../scripts/setup/checkout.ts";
import { Repository } from "../impact/repository.ts";
import { project } from "../support/fixtures.ts";
import { definitions, type Project } from "../support/project.ts";
import { pages } from "./pages.ts";

/** The only reasons for which a line is not run here. Each has a check that can be made instead. */
const exceptions: { because: string; line: RegExp; check(...found: string[]): unknown }[] = [
  {
    because: "it needs a broker, which test/remote has",
    line: /^daglens .*--queue .*/,
    check: (line) => expect(parse(line)).rejects.toBe("parsed"),
  },
  {
    because: "it would rebuild the checkout under the other tests",
    line: /^npm (?:run |(?=start|test))(\S+)/,
    check: (_, script) => expect(manifest.scripts).toHaveProperty([script]),
  },
  {
    because: "it installs Daglens, as test/install and test/editor do",
    line: /^(?:npm ci|npm pack|npm install --global (\S+)|code --install-extension (\S+))$/,
    check: (_, npmSource, vsix) =>
      expect(npmSource ?? vsix ?? "git+").toMatch(
        new RegExp(`^(git\\+|\\./daglens-${manifest.version}\\.tgz$|daglens\\.vsix$)`),
      ),
  },
  {
    because: "it installs our Python package, as the set-up of test/remote does",
    line: /^pip install '?(\.\/\w+)/,
    check: (_, folder) => expect(existsSync(join(root, folder, "pyproject.toml"))).toBe(true),
  },
];

const exceptionFor = (line: string) => exceptions.find((each) => each.line.test(line));
const isRun = (line: string) => !exceptionFor(line);

// A page's commands build on each other, so they are one test, in an example of its own.
test.for(pages.filter(({ lines }) => lines.some(isRun)))(
  "the commands of $name",
  async ({ name, lines }) => {
    const it =
      name === "docs/solids.md" ? example("solids-rain-gauges", "solids") : example("bike-hire");
    // The example has a schedule instead.
    if (name === "docs/conditions.md") {
      const eager = "automation_condition=dg.AutomationCondition.eager()";
      it.write(
        definitions(`@dg.asset(${eager})\ndef report(): ...\ndefs = dg.Definitions([report])`),
      );
    }
    if (lines.some((line) => line.startsWith("daglens impact"))) it.branch();
    for (const line of lines.filter(isRun)) {
      const { code, output } = await run(it, line);
      // As its page says, a migration that leaves work to do by hand exits with 1.
      expect(code, `${line}\n${output}`).toBe(output.includes("Needs hand work:") ? 1 : 0);
    }
  },
);

describe.each(pages.filter(({ lines }) => !lines.every(isRun)))("$name", ({ lines }) => {
  for (const line of lines.filter((each) => !isRun(each)))
    test.skip(`${line}: ${exceptionFor(line)!.because}`);
});

test("the commands that are not run name flags, scripts and files that exist", async () => {
  for (const line of pages.flatMap(({ lines }) => lines)) {
    const exception = exceptionFor(line);
    await exception?.check(...exception.line.exec(line)!);
  }
});

test("each command and flag that the prose names exists", () => {
  const mentions = pages.flatMap(({ text }) => [...text.matchAll(/`daglens ([a-z][^`]*)`/g)]);
  expect(mentions.length).toBeGreaterThan(10);
  for (const [mention, rest] of mentions) {
    const [name, ...words] = rest!.split(/\s+/);
    const command = program.commands.find((each) => each.name() === name);
    expect(command, mention).toBeDefined();
    const known = [command!, ...command!.commands].flatMap(({ options }) => options);
    const flags = known.flatMap(({ short, long }) => [short, long]);
    for (const word of words) if (/^--?[a-z]/.test(word)) expect(flags, mention).toContain(word);
  }
});

function example(name: string, environment?: string) {
  const it = project({}, { environment, kind: Repository }) as Repository;
  // Without what a developer's own runs have left there.
  const filter = (path: string) => !/[\\/](\.venv|data|__pycache__)$/.test(path);
  cpSync(join(root, "examples", name), it.root, { recursive: true, filter });
  return it;
}

async function run(it: Project, line: string) {
  // A runner that is held stays warm from line to line.
  await it.runner();
  // The manual's port may be taken on this machine.
  const shell = spawn("sh", ["-c", line.replace(/--http \d+/, "--http 0")], {
    cwd: it.root,
    env: { ...it.env, PATH: `${join(root, "bin")}:${it.env.PATH}` },
    detached: true,
  });
  let output = "";
  let wasReady = false;
  const hear = (text: string) => {
    output += text;
    if (wasReady || !/^ready$/m.test(output)) return;
    wasReady = true;
    process.kill(-shell.pid!, "SIGINT");
  };
  for (const stream of [shell.stdout, shell.stderr]) stream.setEncoding("utf8").on("data", hear);
  const [code] = await once(shell, "close");
  // Ctrl-C also ends the shell that waits for `daglens serve`.
  return { code: wasReady ? 0 : code, output };
}

/** Rejects with "parsed" where the command would start. */
function parse(line: string) {
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${line}`], { encoding: "utf8" });
  program.hook("preAction", () => Promise.reject("parsed"));
  return program.parseAsync(words.trim().split("\n").slice(1), { from: "user" });
}
