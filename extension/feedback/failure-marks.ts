/**
 * Puts a failure's exception on the user's own line: as a squiggle, in the Problems panel, and in
 * words after the code. A mark goes when its step runs again or its line is edited.
 */
import * as vscode from "vscode";
import { locationId } from "../../common/model/code-location.ts";
import { errorHeadline, userFrame, type PythonError } from "../../common/model/python-error.ts";
import type { RunId } from "../../common/model/run.ts";
import { opName } from "../../common/model/step.ts";
import type { RunChange } from "../projects/project.ts";
import type { Projects } from "../projects/projects.ts";
import type { Services } from "../services.ts";
import { readText } from "../workbench/files.ts";
import { Owner } from "../workbench/owner.ts";
import { findLine } from "./find-line.ts";

interface Failure {
  /** The step that failed, or "import". */
  during: string;
  error: PythonError;
  run?: RunId;
}

const maxInlineLength = 160;

export class FailureMarks extends Owner {
  private readonly diagnostics = this.own(vscode.languages.createDiagnosticCollection("runs"));
  private readonly inline = this.own(
    vscode.window.createTextEditorDecorationType({
      after: { color: new vscode.ThemeColor("editorError.foreground"), margin: "0 0 0 2em" },
    }),
  );
  private readonly projects: Projects;
  /** Those of imports, ops and checks. An asset's failure is part of its status. */
  private readonly failures = new Map<string, Failure>();
  private failedFiles = new Set<string>();
  private drawings = 0;

  constructor({ projects }: Services) {
    super();
    this.projects = projects;
    this.own(projects.onStatusesChanged(() => this.draw()));
    this.own(projects.onRunChanged((change) => this.runChanged(change)));
    this.own(
      projects.onImported(({ location, problem }) => {
        const error = problem?.kind === "load-failed" && problem.error;
        if (this.set(locationId(location), error && { during: "import", error })) void this.draw();
      }),
    );
    this.own(vscode.window.onDidChangeVisibleTextEditors(() => this.decorate()));
    this.own(
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.failedFiles.has(document.uri.fsPath)) void this.draw();
      }),
    );
  }

  private runChanged({ root, summary, steps }: RunChange): void {
    let changed = false;
    for (const { key, state, error, assets } of steps) {
      if (assets.length > 0) continue;
      // Mapped steps share one mark, since the next run may map other keys.
      const id = JSON.stringify([root, opName(key)]);
      if (state === "failed" && error) {
        changed = this.set(id, { during: key, error, run: summary.id }) || changed;
      } else if (state !== "waiting" && this.failures.get(id)?.run !== summary.id) {
        changed = this.set(id, false) || changed;
      }
    }
    if (changed) void this.draw();
  }

  /** Returns whether there is anything new to draw. */
  private set(id: string, failure: Failure | false): boolean {
    if (!failure) return this.failures.delete(id);
    this.failures.set(id, failure);
    return true;
  }

  private async draw(): Promise<void> {
    const drawing = ++this.drawings;
    const ofAssets = this.projects.all
      .flatMap(({ statuses }) => statuses)
      .flatMap(({ attempt }) =>
        attempt?.state === "failed" ? [{ during: attempt.step, error: attempt.error }] : [],
      );
    const byFile = Map.groupBy([...ofAssets, ...this.failures.values()], ({ error }) => {
      const frame = userFrame(error);
      return frame && vscode.Uri.file(frame.file).fsPath;
    });

    const marked: [vscode.Uri, vscode.Diagnostic[]][] = [];
    for (const [file, failures] of byFile) {
      if (file !== undefined) marked.push([vscode.Uri.file(file), await mark(file, failures)]);
    }
    if (drawing !== this.drawings) return;
    this.failedFiles = new Set(marked.map(([uri]) => uri.fsPath));
    this.diagnostics.clear();
    this.diagnostics.set(marked);
    this.decorate();
  }

  private decorate(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const marks = this.diagnostics.get(editor.document.uri) ?? [];
      const decorations = marks.map(({ range, message }) => ({
        range,
        renderOptions: { after: { contentText: message.slice(0, maxInlineLength) } },
      }));
      editor.setDecorations(this.inline, decorations);
    }
  }
}

/** One mark a line, however many steps failed on it. */
async function mark(file: string, failures: Failure[]): Promise<vscode.Diagnostic[]> {
  const open = vscode.workspace.textDocuments.find(
    ({ uri }) => uri.scheme === "file" && uri.fsPath === file,
  );
  const lines = (open?.getText() ?? (await readText(vscode.Uri.file(file))))?.split(/\r?\n/) ?? [];
  const marks = new Map<number, vscode.Diagnostic>();
  for (const { during, error } of failures) {
    const frame = userFrame(error);
    const line = frame && findLine(lines, frame);
    if (line === undefined) continue;
    const text = lines[line] ?? "";
    const range = new vscode.Range(line, text.length - text.trimStart().length, line, text.length);
    const diagnostic = new vscode.Diagnostic(range, errorHeadline(error));
    marks.set(line, Object.assign(diagnostic, { source: "Daglens", code: during }));
  }
  return [...marks.values()];
}
