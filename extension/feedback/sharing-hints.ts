/** Marks the line that made a run's steps import the code anew, with the time that this cost. */
import * as vscode from "vscode";
import { locationId } from "../../common/model/code-location.ts";
import { formatDuration } from "../../common/model/duration.ts";
import { describeFork, type Fork } from "../../common/model/fork.ts";
import { isOver, type RunDetails } from "../../common/model/run.ts";
import type { Services } from "../services.ts";
import { Owner } from "../workbench/owner.ts";
import { LineMarks, type LineMark } from "./line-marks.ts";

export class SharingHints extends Owner {
  private readonly marks = this.own(
    new LineMarks({
      name: "sharing",
      severity: vscode.DiagnosticSeverity.Hint,
      color: "editorCodeLens.foreground",
    }),
  );
  private readonly byLocation = new Map<string, Fork>();

  constructor({ projects }: Services) {
    super();
    this.own(
      projects.onRunChanged(async ({ root, summary }) => {
        if (!isOver(summary.state) || summary.backfill) return;
        const run = await projects.at(root).read((runner) => runner.run(summary.id));
        if (run) this.learnFrom(run);
      }),
    );
  }

  private learnFrom({ spec, fork, queue }: RunDetails): void {
    if (fork.point === "none" || queue) return;
    const id = locationId(spec.location);
    const known = this.byLocation.get(id);
    // A run of one step pays nothing, but the next run of several will pay as the last one did.
    const same = known?.reason === fork.reason ? known : undefined;
    const importSeconds = fork.importSeconds ?? same?.importSeconds;
    this.byLocation.set(id, { ...fork, importSeconds });
    this.marks.show([...this.byLocation.values()].flatMap(hintFor));
  }
}

function hintFor(fork: Fork): LineMark[] {
  const { place, importSeconds } = fork;
  if (!place || importSeconds === undefined) return [];
  const inline = `makes each step import anew: ${formatDuration(importSeconds * 1000)}`;
  return [{ place, message: describeFork(fork), inline }];
}
