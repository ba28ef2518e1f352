import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  findInterpreter,
  hasEnvironmentBelow,
  interpreterIn,
  opensInstaller,
} from "./interpreter.ts";

test.each([
  { environment: "etl/.venv", root: "etl", isBelow: true },
  { environment: "data/.venv", root: "data/etl", isBelow: true },
  { environment: ".venv", root: "etl", isBelow: false },
  { environment: ".venv", root: ".", isBelow: false },
  { environment: "web/.venv", root: "etl", isBelow: false },
])("$environment is $root's own, below the top: $isBelow", ({ environment, root, isBelow }) => {
  const top = mkdtempSync(join(tmpdir(), "daglens-"));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const python = interpreterIn(join(top, environment));
  for (const folder of [join(top, ".git"), dirname(python)]) mkdirSync(folder, { recursive: true });
  writeFileSync(python, "");

  expect(hasEnvironmentBelow(top, join(top, root))).toBe(isBelow);
});

function folderWith(...programs: string[]) {
  const top = mkdtempSync(join(tmpdir(), "daglens-"));
  onTestFinished(() => rmSync(top, { recursive: true }));
  for (const program of programs) {
    mkdirSync(dirname(join(top, program)), { recursive: true });
    writeFileSync(join(top, program), "", { mode: 0o755 });
  }
  return top;
}

test.each([
  { programs: ["WindowsApps/python.exe", "Python/python.exe"], chosen: "Python/python.exe" },
  { programs: ["WindowsApps/python.exe", "Windows/py.exe"], chosen: "Windows/py.exe" },
  { programs: ["WindowsApps/python.exe"], chosen: "WindowsApps/python.exe" },
  {
    programs: ["Python/python.exe", ".venv/Scripts/python.exe"],
    chosen: ".venv/Scripts/python.exe",
  },
  { programs: ["Python/python.exe", ".venv/python.exe"], chosen: ".venv/python.exe" },
])("on Windows, $chosen is chosen from $programs", ({ programs, chosen }) => {
  const top = folderWith(...programs);
  const PATH = programs.map((program) => dirname(join(top, program))).join(delimiter);
  expect(findInterpreter(top, { PATH }, "win32")).toBe(join(top, chosen));
});

// Linux has no xcode-select, and so stands for a Mac that lacks the developer tools.
test.runIf(process.platform === "linux" && existsSync("/usr/bin/python3"))(
  "on a Mac, the python3 that would open Apple's installer is passed over",
  () => {
    const top = folderWith("homebrew/python3");
    const PATH = `/usr/bin:${join(top, "homebrew")}`;
    expect(findInterpreter(top, { PATH }, "darwin")).toBe(join(top, "homebrew/python3"));
    expect(findInterpreter(top, { PATH }, "linux")).toBe("/usr/bin/python3");
    expect(opensInstaller("/usr/bin/python3", "darwin")).toBe(true);
  },
);
