/**
 * Puts a failure's exception on the user's own line: as a squiggle, in the Problems panel, and in
 * words after the code. A mark goes when its step runs again or its line is edited.
 */
import * as vscode from "vscode";
import type { RunChange } from "../../app/connection/project-state.ts";
import { locationId } from "../../common/model/code-location.ts";
import {
  dbtErrorType,
  errorHeadline,
  failuresOf,
  userFrame,
  type PythonError,
} from "../../common/model/python-error.ts";
import type { RunId } from "../../common/model/run.ts";
import { opName } from "../../common/model/step.ts";
import type { Projects } from "../projects/projects.ts";
import type { Services } from "../services.ts";
import { Owner } from "../workbench/owner.ts";
import { LineMarks, type LineMark } from "./line-marks.ts";

interface Failure {
  /** The step that failed, or "import". */
  during: string;
  error: PythonError;
  run?: RunId;
}

const maxInlineLength = 160;

export class FailureMarks extends Owner {
  private readonly marks = this.own(
    new LineMarks({
      name: "runs",
      severity: vscode.DiagnosticSeverity.Error,
      color: "editorError.foreground",
    }),
  );
  private readonly projects: Projects;
  /** Those of imports, ops, checks and dbt's tests. An asset's failure is part of its status. */
  private readonly failures = new Map<string, Failure>();

  constructor({ projects }: Services) {
    super();
    this.projects = projects;
    this.own(projects.onStatusesChanged(() => this.draw()));
    this.own(projects.onRunChanged((change) => this.runChanged(change)));
    this.own(
      projects.onImported(({ location, problem }) => {
        const error = problem?.kind === "load-failed" && problem.error;
        if (this.set(locationId(location), error && { during: "import", error })) this.draw();
      }),
    );
  }

  private runChanged({ root, summary, steps }: RunChange): void {
    let changed = false;
    for (const { key, state, error, assets } of steps) {
      // Mapped steps share one mark, since the next run may map other keys.
      const id = JSON.stringify([root, opName(key)]);
      if (state === "failed" && error && (assets.length === 0 || error.type === dbtErrorType)) {
        changed = this.set(id, { during: key, error, run: summary.id }) || changed;
      } else if (state !== "waiting" && this.failures.get(id)?.run !== summary.id) {
        changed = this.set(id, false) || changed;
      }
    }
    if (changed) this.draw();
  }

  /** Returns whether there is anything new to draw. */
  private set(id: string, failure: Failure | false): boolean {
    if (!failure) return this.failures.delete(id);
    this.failures.set(id, failure);
    return true;
  }

  private draw(): void {
    const ofAssets = this.projects.all
      .flatMap(({ statuses }) => statuses)
      .flatMap(({ attempt }) =>
        attempt?.state === "failed" ? [{ during: attempt.step, error: attempt.error }] : [],
      );
    this.marks.show([...ofAssets, ...this.failures.values()].flatMap(markFor));
  }
}

function markFor({ during, error }: Failure): LineMark[] {
  return failuresOf(error).flatMap((failure) => {
    const place = userFrame(failure);
    const message = errorHeadline(failure);
    return place
      ? [{ place, message, inline: message.slice(0, maxInlineLength), code: during }]
      : [];
  });
}
