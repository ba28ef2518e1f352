/**
 * A scenario is a folder in test/cases/scenarios/SUBJECT with a bash script, `check`, that uses
 * `daglens` as a person would. It holds if that script, run in a copy of the folder, exits with 0.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { root } from "../../scripts/setup/checkout.ts";
import { environmentWith, type Suite } from "../support/environments.ts";
import { project } from "../support/fixtures.ts";
import { daglensCommand, type Project } from "../support/project.ts";

const scenarios = join(root, "test", "cases", "scenarios");

/** Tests each scenario whose packages are in an environment that `suite` installs. */
export function testScenarios(suite: Suite) {
  for (const name of fs.globSync("*/*/check", { cwd: scenarios }).map(dirname).sort()) {
    const folder = join(scenarios, name);
    const environment = environmentWith(requirementsOf(folder));
    if (environment.suite !== suite) continue;

    test(name, async () => {
      const copy = project({}, { environment: environment.name });
      fs.cpSync(folder, copy.root, { recursive: true });
      const { code, output } = await runCheck(copy);
      expect(code, output).toBe(0);
    });
  }
}

/** From the scenario's requirements.txt, or else its subject's. */
function requirementsOf(folder: string) {
  const files = [folder, dirname(folder)].map((place) => join(place, "requirements.txt"));
  const file = files.find((path) => fs.existsSync(path));
  return file === undefined ? "" : fs.readFileSync(file, "utf8");
}

async function runCheck(copy: Project) {
  const env = {
    ...copy.env,
    BASH_ENV: join(scenarios, "prelude.sh"),
    DAGLENS: daglensCommand,
    SCRATCH: fs.mkdtempSync(join(copy.scratch, "scratch-")),
  };
  // A file, since what the check leaves in the background would hold a pipe open.
  const logFile = join(copy.scratch, "check.log");
  const log = fs.openSync(logFile, "w");
  const bash = spawn("bash", ["check"], {
    cwd: copy.root,
    env,
    detached: true,
    stdio: ["ignore", log, log],
  });
  fs.closeSync(log);
  onTestFinished(() => endGroup(bash.pid!));
  const [code] = await once(bash, "exit");
  return { code, output: fs.readFileSync(logFile, "utf8") };
}

function endGroup(leader: number) {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // The check left nothing running.
  }
}
