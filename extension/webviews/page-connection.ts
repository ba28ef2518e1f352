/** The extension's end of one webview: it connects the page's calls, and passes news on. */
import type * as vscode from "vscode";
import { emitOver, handleCalls, type Emit } from "../../common/protocol/contract.ts";
import type { ExtensionCalls, ExtensionEvents, Page } from "../../common/protocol/webview.ts";
import { Owner } from "../workbench/owner.ts";
import { paced } from "../workbench/paced.ts";
import { onPythonEdited } from "../workbench/saving.ts";
import { loadFrame } from "./frame.ts";
import { pageHandlers, workspace, type PageContext } from "./handlers.ts";

export class PageConnection extends Owner {
  private page: Page;
  private readonly view: vscode.WebviewView | vscode.WebviewPanel;
  private readonly emit: Emit<ExtensionEvents>;
  /** The latest news on each subject, until the page is in sight and has had time to draw the last. */
  private readonly held = new Map<string, () => void>();
  private readonly deliver = paced(() => {
    // A view that is gone has nothing held, and may not be asked whether it is visible.
    if (this.held.size === 0 || !this.view.visible) return;
    for (const send of this.held.values()) send();
    this.held.clear();
  });

  constructor(context: PageContext, view: vscode.WebviewView | vscode.WebviewPanel, page: Page) {
    super();
    this.page = page;
    this.view = view;
    const connection = this.own(loadFrame(view.webview, context.dist));
    this.emit = emitOver<ExtensionEvents>(connection);
    handleCalls<ExtensionCalls>(connection, { page: () => this.page, ...pageHandlers(context) });
    connection.listen();

    const onShown = "reveal" in view ? view.onDidChangeViewState : view.onDidChangeVisibility;
    this.own(onShown(this.deliver));
    this.own({ dispose: () => this.held.clear() });
    this.follow(context);
    // This is never held back, since it must not arrive after a request that follows the edit.
    if (page.kind === "launch")
      this.own(onPythonEdited(() => this.emit("onCodeEdited", undefined)));
  }

  show(page: Page): void {
    this.page = page;
    this.emit("onPage", page);
  }

  private follow({ services }: PageContext): void {
    const { analysis, projects, focus, triggers } = services;
    this.own(analysis.onChanged(() => this.sendWhenVisible("onWorkspace", workspace(services))));
    this.own(analysis.onImpactOutdated(() => this.sendWhenVisible("onImpactOutdated", undefined)));
    this.own(focus.onChanged((asset) => this.sendWhenVisible("onFocus", asset)));
    this.own(triggers.onChanged((statuses) => this.sendWhenVisible("onTriggers", statuses)));
    this.own(
      projects.onStatusesChanged(({ root, statuses }) =>
        this.sendWhenVisible("onAssetStatuses", { root, assets: statuses }, root),
      ),
    );
    this.own(
      projects.onRunChanged(({ root, summary }) => {
        // To a page, this is a cue to ask again, so one change can stand for all the other runs'.
        const isOnShow = this.page.kind === "run" && this.page.run === summary.id;
        this.sendWhenVisible("onRunChanged", { root, summary }, isOnShow ? "on show" : root);
      }),
    );
  }

  private sendWhenVisible<Name extends keyof ExtensionEvents>(
    name: Name,
    news: Parameters<Emit<Pick<ExtensionEvents, Name>>>[1],
    subject = "",
  ): void {
    this.held.set(`${name} ${subject}`, () => this.emit(name, news));
    this.deliver();
  }
}
