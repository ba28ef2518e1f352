/**
 * Puts a failure's exception on the user's own line: as a squiggle, in the Problems panel, and in
 * words after the code. A mark goes when its step runs again or is no longer in the code, or when
 * its line is edited.
 */
import * as vscode from "vscode";
import type { RunChange } from "../../app/connection/project-state.ts";
import {
  dbtErrorType,
  errorHeadline,
  failuresOf,
  userFrame,
  type PythonError,
} from "../../common/model/python-error.ts";
import type { RunId } from "../../common/model/run.ts";
import { opName } from "../../common/model/step.ts";
import type { Services } from "../services.ts";
import { Owner } from "../workbench/owner.ts";
import { definedIn, type Work } from "./defined.ts";
import { ImportFailures } from "./import-failures.ts";
import { LineMarks, type LineMark } from "./line-marks.ts";

interface Failure {
  root: string;
  work: Work;
  error: PythonError;
  run?: RunId;
  /** The graph has listed its work. It never lists some, such as the ops inside an asset. */
  wasListed?: boolean;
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
  private readonly services: Services;
  private readonly imports: ImportFailures;
  /** Those of ops, checks and dbt's tests. An asset's failure is part of its status. */
  private readonly failures = new Map<string, Failure>();

  constructor(services: Services) {
    super();
    const { analysis, projects } = (this.services = services);
    this.imports = this.own(new ImportFailures(projects));
    this.own(this.imports.onChanged(() => this.draw()));
    this.own(analysis.onChanged(() => this.draw()));
    this.own(projects.onStatusesChanged(() => this.draw()));
    this.own(projects.onRunChanged((change) => this.runChanged(change)));
  }

  private runChanged({ root, summary, steps }: RunChange): void {
    let changed = false;
    for (const { key, state, error, assets, checks } of steps) {
      // Mapped steps share one mark, since the next run may map other keys.
      const id = JSON.stringify([root, opName(key)]);
      if (state === "failed" && error && (assets.length === 0 || error.type === dbtErrorType)) {
        this.failures.set(id, { root, work: { key, assets, checks }, error, run: summary.id });
        changed = true;
      } else if (state !== "waiting" && this.failures.get(id)?.run !== summary.id) {
        changed = this.failures.delete(id) || changed;
      }
    }
    if (changed) this.draw();
  }

  private draw(): void {
    const { analysis, projects } = this.services;
    const ofAssets = projects.all.flatMap(({ root, statuses }) =>
      statuses.flatMap(({ key, attempt }): Failure[] => {
        if (attempt?.state !== "failed") return [];
        const work = { key: attempt.step, assets: [key], checks: [] };
        return [{ root, work, error: attempt.error, wasListed: true }];
      }),
    );
    const byRoot = Map.groupBy([...ofAssets, ...this.failures.values()], ({ root }) => root);
    const standing = [...byRoot].flatMap(([root, failures]) => {
      const isDefined = definedIn(
        analysis.locationsIn(root).flatMap((at) => analysis.graph(at) ?? []),
      );
      for (const failure of failures) failure.wasListed ||= isDefined(failure.work);
      return failures.filter(({ work, wasListed }) => !wasListed || isDefined(work));
    });
    this.marks.show([
      ...standing.flatMap(({ work, error }) => marksFor(work.key, error)),
      ...this.imports.errors.flatMap((error) => marksFor("import", error)),
    ]);
  }
}

function marksFor(during: string, error: PythonError): LineMark[] {
  return failuresOf(error).flatMap((failure) => {
    const place = userFrame(failure);
    const message = errorHeadline(failure);
    return place
      ? [{ place, message, inline: message.slice(0, maxInlineLength), code: during }]
      : [];
  });
}
