/** Shows the doctor's report as a page, and its first error with the buttons that lead out of it. */
import * as vscode from "vscode";
import { examine } from "../../app/doctor/examine.ts";
import { discoverWithAbsent } from "../../app/locations/discovery.ts";
import type { Checkup } from "../../common/protocol/checkup.ts";
import { resolveRuntime } from "../projects/runtime.ts";
import { pathOf } from "../workbench/files.ts";
import { showNoProject, showProblem } from "../workbench/messages.ts";
import { Owner } from "../workbench/owner.ts";
import { checkupPage } from "./checkup-page.ts";

const page = vscode.Uri.from({ scheme: "daglens-doctor", path: "/Daglens Setup.md" });

export class Doctor extends Owner {
  private readonly dist: string;
  private readonly changed = this.own(new vscode.EventEmitter<vscode.Uri>());
  /** What a tab shows that was kept through a reload. */
  private text = "Run **Daglens: Check Setup** for a new report.";

  constructor(dist: string) {
    super();
    this.dist = dist;
    this.own(
      vscode.workspace.registerTextDocumentContentProvider(page.scheme, {
        onDidChange: this.changed.event,
        provideTextDocumentContent: () => this.text,
      }),
    );
  }

  async show(): Promise<void> {
    const { isTrusted, workspaceFolders = [] } = vscode.workspace;
    const folders = workspaceFolders
      .map(({ uri }) => pathOf(uri))
      .map((folder) => ({
        folder,
        discovery: discoverWithAbsent(folder),
      }));
    const checkup = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: "Checking the setup" },
      () =>
        examine({
          dist: this.dist,
          folders,
          runtimeOf: resolveRuntime,
          depth: isTrusted ? "python" : "files",
        }),
    );
    this.text = checkupPage(checkup, isTrusted);
    this.changed.fire(page);
    await vscode.commands.executeCommand("markdown.showPreview", page);
    if (folders.some(({ discovery }) => discovery.locations.length > 0)) offerWayOut(checkup);
    else showNoProject();
  }
}

/** The other problems have no button, and the page says what to do about them. */
function offerWayOut({ sections }: Checkup): void {
  for (const { root, findings } of sections) {
    const { problem } =
      findings.find(({ subject, problem }) => problem && /interpreter|dagster/.test(subject)) ?? {};
    if (root !== undefined && problem) return showProblem(root, problem);
  }
}
