/**
 * The exceptions that imports ended in. The repair may be anywhere, and only a click may import
 * again, so one is forgotten as soon as the project or its environment changes.
 */
import * as vscode from "vscode";
import { locationId } from "../../common/model/code-location.ts";
import type { PythonError } from "../../common/model/python-error.ts";
import { isInside } from "../../common/project/paths.ts";
import type { Projects } from "../projects/projects.ts";
import { pathOf, topFolderOf } from "../workbench/files.ts";
import { Owner } from "../workbench/owner.ts";
import { onEdited } from "../workbench/saving.ts";

export class ImportFailures extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<void>());
  readonly onChanged = this.changed.event;

  private readonly byLocation = new Map<string, { root: string; error: PythonError; at: number }>();

  constructor(projects: Projects) {
    super();
    this.own(
      projects.onImported(({ location, problem }) => {
        const id = locationId(location);
        if (problem?.kind === "load-failed") {
          this.byLocation.set(id, { root: location.root, error: problem.error, at: Date.now() });
          this.changed.fire();
        } else if (this.byLocation.delete(id)) this.changed.fire();
      }),
    );
    this.own(projects.onEnvironmentChanged(() => this.forget()));
    this.own(onEdited((file) => this.forget(file)));
    const sources = this.own(vscode.workspace.createFileSystemWatcher("**/*.{py,yaml,yml,sql}"));
    for (const onWritten of [sources.onDidChange, sources.onDidCreate])
      this.own(onWritten((file) => this.written(file)));
    this.own(sources.onDidDelete((file) => this.forget(file)));
  }

  get errors(): PythonError[] {
    return [...this.byLocation.values()].map(({ error }) => error);
  }

  /** News of the save that came before an import may arrive after it. */
  private async written(file: vscode.Uri): Promise<void> {
    if (this.byLocation.size === 0) return;
    const [stat] = await Promise.allSettled([vscode.workspace.fs.stat(file)]);
    if (stat.status === "fulfilled") this.forget(file, stat.value.mtime);
  }

  private forget(file?: vscode.Uri, changedAt = Infinity): void {
    for (const [id, { root, at }] of this.byLocation) {
      if (changedAt <= at || (file && !isInside(topFolderOf(root), pathOf(file)))) continue;
      this.byLocation.delete(id);
      this.changed.fire();
    }
  }
}
