import * as vscode from "vscode";
import type { Look } from "../feedback/looks.ts";

export function themeIcon({ icon, color }: Look): vscode.ThemeIcon {
  return new vscode.ThemeIcon(icon, color === undefined ? undefined : new vscode.ThemeColor(color));
}
