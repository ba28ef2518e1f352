/** Offers to make a project's `.venv`. Nothing is installed until the user has chosen what. */
import { existsSync } from "node:fs";
import { basename, join, relative, sep } from "node:path";
import * as vscode from "vscode";
import { install, planInstallation, type Installation } from "../../app/python/installation.ts";
import { describeProblem, type Outcome } from "../../common/protocol/problem.ts";
import { refusalOf } from "../../common/protocol/refusals.ts";
import { holdBackDuring, isInstalling } from "../projects/installations.ts";
import { environmentOf, resolveRuntime, useInterpreter } from "../projects/runtime.ts";
import { folderOf, readText, topFolderOf, uriOf } from "../workbench/files.ts";
import { setContext } from "../workbench/invoke.ts";
import { notify, showProblem } from "../workbench/messages.ts";
import { Owner } from "../workbench/owner.ts";
import { withoutLinks } from "../workbench/plain-text.ts";
import { pickFolder } from "./folder.ts";

export class Environments extends Owner {
  private output: vscode.OutputChannel | undefined;

  async offer(given?: string): Promise<void> {
    const root = given ?? (await pickFolder());
    if (root === undefined) return;
    if (isInstalling(root)) return notify("info", "Dagster is still being installed.");
    if (!vscode.workspace.isTrusted) {
      return showProblem(root, refusalOf("folder-not-trusted", { activity: "Installing" }));
    }
    const plan = await choose(root);
    if (!plan) return;
    if (!plan.ok) return showProblem(root, plan.problem);
    await holdBackDuring(root, this.carryOut(plan.value));
  }

  private async carryOut(plan: Installation): Promise<void> {
    const output = (this.output ??= this.own(vscode.window.createOutputChannel("Daglens Setup")));
    const stop = new AbortController();
    const location = vscode.ProgressLocation.Notification;
    const installed = await vscode.window.withProgress(
      { location, title: "Installing Dagster", cancellable: true },
      (progress, cancellation) => {
        cancellation.onCancellationRequested(() => stop.abort());
        const report = (line: string): void => {
          output.appendLine(line);
          progress.report({ message: withoutLinks(shortened(plan.root, line).slice(0, 80)) });
        };
        return install(plan, { signal: stop.signal, report });
      },
    );
    if (installed.ok) {
      const next = (await adopt(plan))
        ? "Click Materialize above an asset."
        : "To run with it, choose it with Daglens: Select Python Interpreter.";
      await setContext("daglens.madeEnvironment", true);
      notify("info", `Dagster is installed in .venv. ${next}`);
    } else if (!stop.signal.aborted) {
      const showOutput = { title: "Show Output", take: () => output.show() };
      notify("error", describeProblem(installed.problem), showOutput);
    }
  }
}

async function choose(root: string): Promise<Outcome<Installation> | undefined> {
  const runtime = await resolveRuntime({ root });
  const env = environmentOf(root);
  const place = { root, env, base: runtime.ok ? runtime.value.python : undefined };
  const items = [];
  for (const [label, packages] of await packageChoices(root)) {
    const plan = planInstallation(place, packages);
    if (!plan.ok) return plan;
    const lines = plan.value.commands.map(([program = "", ...args]) =>
      [program === plan.value.python ? program : basename(program), ...args]
        .map((word) => shortened(root, word))
        // As it would be typed: a shell takes the `>` of a version for a redirection.
        .map((word) => (word.includes(">") ? `"${word}"` : word))
        .join(" "),
    );
    items.push({ label, detail: lines.join(" && "), plan });
  }
  const chosen = await vscode.window.showQuickPick(items, {
    title: `Install into ${join(basename(root), ".venv")}, and run with it`,
    placeHolder: "Choose what to download and install, or press Escape",
    ignoreFocusOut: true,
  });
  return chosen?.plan;
}

/** A project's own list comes first, and then decides on the version of Dagster. */
async function packageChoices(root: string): Promise<[string, string[]][]> {
  const choices: [string, string[]][] = [];
  if (/^\[project\]/m.test((await readText(uriOf(join(root, "pyproject.toml")))) ?? "")) {
    choices.push(["Dagster and this project", ["dagster", "-e", "."]]);
  }
  if (existsSync(join(root, "requirements.txt"))) {
    choices.push(["Dagster and requirements.txt", ["dagster", "-r", "requirements.txt"]]);
  }
  // On an old Python, a bare name would quietly give a Dagster that cannot be used.
  return [...choices, ["Dagster", ["dagster>=1.9"]]];
}

/** Whether runs will use it. `.venv` is found by itself, unless another choice comes before it. */
async function adopt({ root, python }: Installation): Promise<boolean> {
  const runtime = await resolveRuntime({ root });
  if (runtime.ok && runtime.value.python === python) return true;
  // The setting is a whole folder's, and would change the interpreter of its other projects too.
  if (!folderOf(root) || topFolderOf(root) !== root) return false;
  await useInterpreter(root, relative(root, python));
  return true;
}

function shortened(root: string, text: string): string {
  return text.replaceAll(root + sep, "");
}
