/**
 * Marks lines that a run has named: as diagnostics, and in words after the code. A mark follows its
 * line as the file is edited, and goes when the line itself is.
 */
import * as vscode from "vscode";
import type { Place } from "../../common/model/python-error.ts";
import { pathOf, readText, uriOf } from "../workbench/files.ts";
import { Owner } from "../workbench/owner.ts";
import { findLine } from "./find-line.ts";

export interface LineMark {
  place: Place;
  message: string;
  /** The words after the code. */
  inline: string;
  code?: string;
}

interface Placed extends LineMark {
  range: vscode.Range;
}

interface Appearance {
  name: string;
  severity: vscode.DiagnosticSeverity;
  color: string;
}

export class LineMarks extends Owner {
  private readonly appearance: Appearance;
  private readonly diagnostics: vscode.DiagnosticCollection;
  private readonly decoration: vscode.TextEditorDecorationType;
  private byFile = new Map<string, LineMark[]>();
  private placed = new Map<string, Placed[]>();
  private drawings = 0;

  constructor(appearance: Appearance) {
    super();
    this.appearance = appearance;
    this.diagnostics = this.own(vscode.languages.createDiagnosticCollection(appearance.name));
    const after = { color: new vscode.ThemeColor(appearance.color), margin: "0 0 0 2em" };
    this.decoration = this.own(vscode.window.createTextEditorDecorationType({ after }));
    this.own(vscode.window.onDidChangeVisibleTextEditors(() => this.decorate()));
    this.own(
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.byFile.has(pathOf(document.uri))) void this.draw();
      }),
    );
  }

  show(marks: LineMark[]): void {
    this.byFile = Map.groupBy(marks, ({ place }) => pathOf(uriOf(place.file)));
    void this.draw();
  }

  private async draw(): Promise<void> {
    const drawing = ++this.drawings;
    const placed = new Map<string, Placed[]>();
    for (const [file, marks] of this.byFile) placed.set(file, placeOn(await linesOf(file), marks));
    if (drawing !== this.drawings) return;
    this.placed = placed;
    this.diagnostics.clear();
    this.diagnostics.set(
      [...placed].map(([file, marks]) => [uriOf(file), marks.map(this.diagnose)]),
    );
    this.decorate();
  }

  private readonly diagnose = ({ range, message, code }: Placed): vscode.Diagnostic =>
    Object.assign(new vscode.Diagnostic(range, message, this.appearance.severity), {
      source: "Daglens",
      code,
    });

  private decorate(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { uri } = editor.document;
      const marks = (uri.scheme === "file" && this.placed.get(pathOf(uri))) || [];
      const decorations = marks.map(({ range, inline }) => ({
        range,
        renderOptions: { after: { contentText: inline } },
      }));
      editor.setDecorations(this.decoration, decorations);
    }
  }
}

/** One a line, however many marks fall on it. */
function placeOn(lines: string[], marks: LineMark[]): Placed[] {
  const byLine = new Map<number, Placed>();
  for (const mark of marks) {
    const line = findLine(lines, mark.place);
    if (line === undefined) continue;
    const text = lines[line] ?? "";
    const range = new vscode.Range(line, text.length - text.trimStart().length, line, text.length);
    byLine.set(line, { ...mark, range });
  }
  return [...byLine.values()];
}

async function linesOf(file: string): Promise<string[]> {
  const open = vscode.workspace.textDocuments.find(
    ({ uri }) => uri.scheme === "file" && pathOf(uri) === file,
  );
  return (open?.getText() ?? (await readText(uriOf(file))))?.split(/\r?\n/) ?? [];
}
