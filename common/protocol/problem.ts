/** Expected failures are data. They are worded here, once, for the editor and the terminal. */
import { errorHeadline, userFrame, type PythonError } from "../model/python-error.ts";
import {
  describeRefusal,
  refusalOf,
  type Refusal,
  type RefusalCode,
  type RefusalDetails,
} from "./refusals.ts";

export type Problem =
  | { kind: "python-missing"; python?: string }
  | { kind: "dagster-missing"; python: string }
  | { kind: "dagster-unsupported"; python: string; version: string }
  /** A part of Dagster that the worker needs has moved, or has another shape. */
  | { kind: "dagster-changed"; python: string; version: string; cause: string }
  | { kind: "dagster-broken"; python: string; error: PythonError }
  | { kind: "node-too-old"; version: string }
  | { kind: "glibc-too-old"; version: string; isEditor?: boolean }
  | { kind: "load-failed"; error: PythonError }
  /** `path` holds the keys that lead to the value, such as `["ops", "orders", "config"]`. */
  | { kind: "bad-config"; errors: { path: string[]; message: string; missing: boolean }[] }
  /** A selection, partition or other request that cannot be honoured. */
  | Refusal
  | { kind: "instance-failed"; cause: string }
  | { kind: "store-failed"; path: string; cause: string }
  /** The Python worker raised or died, and none of the user's code had a part in it. */
  | { kind: "worker-failed"; error: PythonError }
  | { kind: "runner-failed"; cause: string };

export type Outcome<Value> = { ok: true; value: Value } | { ok: false; problem: Problem };

export function refusedOutcome<Code extends RefusalCode>(
  code: Code,
  ...details: RefusalDetails<Code>
): Outcome<never> {
  return { ok: false, problem: refusalOf(code, ...details) };
}

export const newestTestedDagster = "1.13.27";

export function describeProblem(problem: Problem): string {
  switch (problem.kind) {
    case "python-missing":
      return problem.python === undefined
        ? "No Python interpreter was found. Install Python, or choose an interpreter."
        : `${problem.python} cannot be started. Choose another Python interpreter.`;
    case "dagster-missing":
      return `Dagster is not installed for ${problem.python}. Install it there with pip or uv, or choose another interpreter.`;
    case "dagster-unsupported":
      return `${problem.python} has Dagster ${problem.version}, and Daglens needs 1.9 or later, or else 0.11.16 to 0.12. Upgrade it, or choose another interpreter.`;
    case "dagster-changed":
      return `Daglens does not yet support Dagster ${problem.version}: ${problem.cause}. Update Daglens, or use Dagster ${newestTestedDagster}.`;
    case "dagster-broken":
      return `Dagster does not import in ${problem.python}. ${errorHeadline(problem.error)}. Install it again, with its dependencies.`;
    case "node-too-old":
      return `Running needs Node 22 or later, and this is Node ${problem.version}. Update Node, or VS Code to 1.101 or later.`;
    case "glibc-too-old":
      if (problem.isEditor)
        return `Running needs glibc 2.34 or later, and this editor runs on ${problem.version}, as its snap package does. Put Node 22 or later on PATH, or install the editor in another way.`;
      return `Running needs glibc 2.34 or later, and this system has ${problem.version}. Use a newer Linux or a container.`;
    case "load-failed": {
      const frame = userFrame(problem.error);
      const place = frame ? ` (${frame.file}:${frame.line})` : "";
      return `The definitions did not load. ${errorHeadline(problem.error)}${place}`;
    }
    case "bad-config": {
      const lines = problem.errors.map(({ path, message }) =>
        path.length > 0 ? `${path.join(".")}: ${message}` : message,
      );
      return ["The run config is not valid.", ...lines].join("\n  ");
    }
    case "refused":
      return describeRefusal(problem);
    case "instance-failed":
      return `The Dagster instance cannot be opened. ${problem.cause}`;
    case "store-failed":
      return `Run history at ${problem.path} cannot be used: ${problem.cause}`;
    case "worker-failed": {
      const frame = problem.error.frames.findLast(({ file }) => file.includes("daglens_worker"));
      const place = frame ? ` (${frame.file}:${frame.line})` : "";
      return `Daglens's own Python worker failed, and not your code. ${errorHeadline(problem.error)}${place}`;
    }
    case "runner-failed":
      return `The Daglens runner failed: ${problem.cause}`;
  }
}
