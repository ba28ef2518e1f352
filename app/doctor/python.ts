/** Words what an interpreter said of itself, its Dagster and its instance. */
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { findingOf, type Finding } from "../../common/protocol/checkup.ts";
import { newestTestedDagster, type Outcome } from "../../common/protocol/problem.ts";
import { describeRefusal } from "../../common/protocol/refusals.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { patchFindings } from "./patches.ts";
import type { PythonReport } from "./probes.ts";
import { whyUnwritable } from "./writable.ts";

const unchecked = (subject: Finding["subject"]): Finding => ({
  subject,
  state: "unchecked",
  found: "not checked",
});

/** `isOwn` says that the project's files name this interpreter. */
export function pythonFindings(
  runtime: Outcome<Runtime>,
  report: PythonReport | undefined,
  isOwn: boolean,
): Finding[] {
  const rest = [unchecked("dagster"), unchecked("instance")];
  if (!runtime.ok) return [findingOf("interpreter", "none", runtime.problem), ...rest];
  const { python } = runtime.value;
  if (!report) {
    const wayOut = isOwn
      ? "Make that environment, or correct it in the project's files."
      : "Choose another interpreter.";
    const isAbsent = isAbsolute(python) && !existsSync(python);
    const message = `It does not ${isAbsent ? "exist" : "start as Python 3.8 or later"}. ${wayOut}`;
    const finding = findingOf("interpreter", python, { kind: "python-missing", python });
    return [{ ...finding, message }, ...rest];
  }
  const origin = isOwn ? { message: "The project's files name it for this code." } : {};
  return [
    { ...findingOf("interpreter", `${python} (Python ${report.python})`), ...origin },
    dagsterFinding(python, report.dagster),
    ...(report.dagster?.kind === "ready" ? patchFindings(report.dagster.patches) : []),
    report.instance ? instanceFinding(report.instance) : unchecked("instance"),
  ];
}

export function uncheckedPython(python: string): Finding[] {
  const interpreter = {
    ...unchecked("interpreter"),
    found: python,
    message: "It was not started.",
  };
  return [interpreter, unchecked("dagster"), unchecked("instance")];
}

function dagsterFinding(python: string, dagster: PythonReport["dagster"]): Finding {
  switch (dagster?.kind) {
    case "ready": {
      const message = `The newest that Daglens is tested with is ${newestTestedDagster}.`;
      return { ...findingOf("dagster", dagster.version), message };
    }
    case "dagster-missing":
      return findingOf("dagster", "not installed", { ...dagster, python });
    case "dagster-unsupported":
    case "dagster-changed":
      return findingOf("dagster", dagster.version, { ...dagster, python });
    case "dagster-broken":
      return findingOf("dagster", "does not import", { ...dagster, python });
    case "worker-failed":
      return findingOf("dagster", "cannot be used", dagster);
    case undefined: {
      const message = "Python crashed or hung on it. Install Dagster again, with its dependencies.";
      return { subject: "dagster", state: "error", found: "does not import", message };
    }
  }
}

function instanceFinding(instance: NonNullable<PythonReport["instance"]>): Finding {
  const { home, config, refusal } = instance;
  const finding = findingOf("instance", home ?? "one that Daglens keeps");
  const refused = refusal && describeRefusal({ kind: "refused", ...refusal });
  const fault = refused ?? instance.fault ?? (home && whyUnwritable(home));
  if (fault) return { ...finding, state: "error", message: fault };
  if (instance.unchecked) return { ...finding, state: "unchecked", message: instance.unchecked };
  const remarks = [
    home === undefined && "Set DAGSTER_HOME to share runs with `dagster dev`.",
    config !== undefined && `${config} configures it.`,
  ].filter(Boolean);
  return remarks.length > 0 ? { ...finding, message: remarks.join(" ") } : finding;
}
