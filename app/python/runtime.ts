/** Which Python runs a code location. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { withCapitalDrive } from "../../language-server/spellings.ts";
import { projectsOwnPython } from "../../runner/client/own-python.ts";
import { currentUmask } from "../../runner/client/system.ts";
import { findInterpreter, opensInstaller } from "./interpreter.ts";

export { projectsOwnPython };

export type Place = Pick<CodeLocation, "root" | "python">;

export interface RuntimeChoices {
  env: Record<string, string>;
  fork?: Runtime["fork"];
  /** Named for this one command, so it overrules the project's own files. */
  forced?: string;
  /** Named in settings, for all the locations of a folder. */
  configured?: string;
  /** Selected in another tool, which is only asked if nothing else decides. */
  selected?: () => Promise<string | undefined>;
}

export async function chooseRuntime(
  location: Place,
  choices: RuntimeChoices,
): Promise<Outcome<Runtime>> {
  const { env, fork } = choices;
  const python =
    choices.forced ??
    projectsOwnPython(location) ??
    choices.configured ??
    // It does not exist, and an error that says so is better than a run in another environment.
    location.python ??
    (await choices.selected?.()) ??
    findInterpreter(location.root, env);
  if (python === undefined || opensInstaller(python))
    return { ok: false, problem: { kind: "python-missing" } };
  return {
    ok: true,
    value: { python: withCapitalDrive(python), env, umask: currentUmask(), fork },
  };
}
