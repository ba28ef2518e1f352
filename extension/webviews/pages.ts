/** Where pages appear: lineage in the side panel, and the others in editor tabs. */
import * as vscode from "vscode";
import type { Page } from "../../common/protocol/webview.ts";
import type { Services } from "../services.ts";
import { Owner } from "../workbench/owner.ts";
import { DormantTabs } from "./dormant-tabs.ts";
import type { PageContext } from "./handlers.ts";
import { PageConnection } from "./page-connection.ts";
import { slotOf, titleOf } from "./tabs.ts";

const sidePanel = "daglens.lineage";
const tabType = "daglens.page";

// Keeps scroll positions, zoom and half-filled forms while a page is out of sight.
const retained = { retainContextWhenHidden: true };

export class Pages extends Owner {
  private readonly context: PageContext;
  private readonly dormant: DormantTabs;
  private readonly icon: vscode.Uri;
  private readonly tabs = new Map<
    string,
    { panel: vscode.WebviewPanel; connection: PageConnection }
  >();

  constructor(
    services: Services,
    { extensionUri: extension, workspaceState }: vscode.ExtensionContext,
  ) {
    super();
    this.dormant = new DormantTabs(workspaceState, tabType);
    const dist = vscode.Uri.joinPath(extension, "dist");
    this.context = { services, dist, open: (page) => this.open(page) };
    this.icon = vscode.Uri.joinPath(extension, "extension", "media", "icon.png");
    this.own(services.launcher.onComparing((page) => this.open(page)));

    const resolveWebviewView = (view: vscode.WebviewView): void => {
      const connection = new PageConnection(this.context, view, { kind: "lineage" });
      view.onDidDispose(() => connection.dispose());
    };
    this.own(
      vscode.window.registerWebviewViewProvider(
        sidePanel,
        { resolveWebviewView },
        { webviewOptions: retained },
      ),
    );
    this.own(
      vscode.window.registerWebviewPanelSerializer(tabType, {
        deserializeWebviewPanel: (panel, page: Page | undefined) => {
          if (page) this.adopt(panel, page);
          else panel.dispose();
          return Promise.resolve();
        },
      }),
    );
  }

  open(page: Page): void {
    if (page.kind === "lineage") {
      void vscode.commands.executeCommand(`${sidePanel}.focus`, { preserveFocus: true });
      return;
    }
    const slot = slotOf(page);
    const tab = this.tabs.get(slot);
    if (!tab) {
      // VS Code has no way to wake a dormant tab, so a new one takes its place.
      const dormant = this.dormant.find(slot);
      const column = dormant?.group.viewColumn ?? this.columnFor(page);
      if (dormant) void vscode.window.tabGroups.close(dormant, true);
      this.adopt(vscode.window.createWebviewPanel(tabType, titleOf(page), column, retained), page);
      return;
    }
    this.entitle(tab.panel, page);
    tab.connection.show(page);
    tab.panel.reveal();
  }

  private adopt(panel: vscode.WebviewPanel, page: Page): void {
    const slot = slotOf(page);
    const connection = new PageConnection(this.context, panel, page);
    this.entitle(panel, page);
    panel.iconPath = this.icon;
    this.tabs.set(slot, { panel, connection });
    panel.onDidDispose(() => {
      if (this.tabs.get(slot)?.panel === panel) this.tabs.delete(slot);
      connection.dispose();
    });
  }

  private entitle(panel: vscode.WebviewPanel, page: Page): void {
    panel.title = titleOf(page);
    this.dormant.note(slotOf(page), panel.title);
  }

  /** Pages gather in one column beside the code. The whole graph needs the full width. */
  private columnFor(page: Page): vscode.ViewColumn {
    const columns = [...this.tabs.values()].map(({ panel }) => panel.viewColumn);
    const shared = columns.find((column) => column !== undefined && column > vscode.ViewColumn.One);
    if (slotOf(page) === "graph") return vscode.ViewColumn.Active;
    const showsCode = vscode.window.visibleTextEditors.some(({ viewColumn }) => viewColumn);
    return shared ?? (showsCode ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active);
  }
}
