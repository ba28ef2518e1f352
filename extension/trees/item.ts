/** Trees are built as plain values, and become VS Code's items only when they are drawn. */
import * as vscode from "vscode";
import type { Look } from "../feedback/looks.ts";

export interface Item extends Omit<vscode.TreeItem, "label" | "iconPath"> {
  label: string;
  look?: Look;
}

export function treeItem(item: Item): vscode.TreeItem {
  const { icon, color } = item.look ?? {};
  const tint = color === undefined ? undefined : new vscode.ThemeColor(color);
  const iconPath = icon === undefined ? undefined : new vscode.ThemeIcon(icon, tint);
  return Object.assign(new vscode.TreeItem(item.label), item, { iconPath });
}
