import * as vscode from "vscode";
import { Owner } from "./owner.ts";
import { withoutIcons } from "./plain-text.ts";

export interface Status {
  icon: string;
  text: string;
  tooltip: string;
  command: string | vscode.Command;
  background?: "error" | "warning";
}

/** An entry of the status bar. `name` is what its menu and a screen reader call it. */
export class StatusItem extends Owner {
  private readonly item: vscode.StatusBarItem;

  constructor(id: string, name: string) {
    super();
    this.item = this.own(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left));
    this.item.name = name;
  }

  /** With no status, it hides. */
  draw(status: Status | undefined): void {
    const { item } = this;
    if (!status) return item.hide();
    const { icon, text, tooltip, command, background } = status;
    item.text = `$(${icon}) ${withoutIcons(text)}`;
    item.accessibilityInformation = { label: `${item.name ?? ""}: ${text}`, role: "button" };
    item.tooltip = tooltip;
    item.command = command;
    item.backgroundColor =
      background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
    item.show();
  }
}
