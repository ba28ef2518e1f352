/** Saves the user's edits before a run, and tells those from the ones that saving makes. */
import pLimit from "p-limit";
import * as vscode from "vscode";
import { isInside } from "../../common/project/paths.ts";
import { pathOf, topFolderOf } from "./files.ts";

const beingSaved = new Set<vscode.TextDocument>();
// A second save of a file cancels the first, which then counts as failed.
const oneAtATime = pLimit(1);

/** Saves the edits that a run in `root` could import. Returns a file that would not save. */
export function saveProject(root: string): Promise<string | undefined> {
  return oneAtATime(saveEdits, root);
}

async function saveEdits(root: string): Promise<string | undefined> {
  // A project may import from its siblings, so this covers the whole workspace folder.
  const folder = topFolderOf(root);
  for (const document of vscode.workspace.textDocuments) {
    const { isDirty, uri } = document;
    if (!isDirty || uri.scheme !== "file" || !isInside(folder, pathOf(uri))) continue;
    beingSaved.add(document);
    const isSaved = await document.save();
    beingSaved.delete(document);
    // Saving also answers false if auto-save got there first.
    if (!isSaved && document.isDirty) return pathOf(uri);
  }
  return undefined;
}

/** Leaves out what a formatter does to a file that `saveProject` is saving. */
export function onEdited(listener: (file: vscode.Uri) => void): vscode.Disposable {
  return vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
    const isEdit = document.uri.scheme === "file" && contentChanges.length > 0;
    if (isEdit && !beingSaved.has(document)) listener(document.uri);
  });
}

/** Also tells of files that other programs change. Saving an edit is no second one. */
export function onPythonEdited(listener: () => void): vscode.Disposable {
  const files = vscode.workspace.createFileSystemWatcher("**/*.py");
  const onDisk = (file: vscode.Uri): void => {
    if (!vscode.workspace.textDocuments.some(({ uri }) => pathOf(uri) === pathOf(file))) listener();
  };
  return vscode.Disposable.from(
    files,
    files.onDidChange(onDisk),
    files.onDidCreate(onDisk),
    onEdited((file) => file.path.endsWith(".py") && listener()),
  );
}
