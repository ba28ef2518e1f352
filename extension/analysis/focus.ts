/** Follows the cursor from asset to asset. Between assets, the last one stays in focus. */
import * as vscode from "vscode";
import { locationId } from "../../common/model/code-location.ts";
import type { Focus as FocusedAsset } from "../../common/protocol/webview.ts";
import { pathOf } from "../workbench/files.ts";
import { Owner } from "../workbench/owner.ts";
import type { Analysis } from "./analysis.ts";
import { assetAt } from "./asset-at.ts";

export class Focus extends Owner {
  current: FocusedAsset | undefined;

  private readonly changed = this.own(new vscode.EventEmitter<FocusedAsset>());
  readonly onChanged = this.changed.event;

  /** A lens chose the asset, and the cursor has not moved since. */
  private isPinned = false;

  constructor(analysis: Analysis) {
    super();
    const moved = (): void => {
      this.isPinned = false;
      this.follow(analysis);
    };
    this.own(analysis.onChanged(() => this.follow(analysis)));
    this.own(vscode.window.onDidChangeActiveTextEditor((editor) => editor && moved()));
    this.own(vscode.window.onDidChangeTextEditorSelection(moved));
  }

  pin(asset: FocusedAsset): void {
    this.isPinned = true;
    this.moveTo(asset);
  }

  private follow({ locations = [] }: Analysis): void {
    const editor = vscode.window.activeTextEditor;
    if (!editor || this.isPinned) return;
    const { document, selection } = editor;
    const found = assetAt(locations, {
      file: pathOf(document.uri),
      line: selection.active.line,
      textOf: (line) => (line < document.lineCount ? document.lineAt(line).text : ""),
    });
    if (found && (!this.current || identity(found) !== identity(this.current))) this.moveTo(found);
  }

  private moveTo(asset: FocusedAsset): void {
    this.current = asset;
    this.changed.fire(asset);
  }
}

function identity({ location, asset }: FocusedAsset): string {
  return locationId(location) + asset;
}
