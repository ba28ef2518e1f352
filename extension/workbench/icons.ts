/** Draws the looks that pages also use, in the workbench's icons and colours. */
import * as vscode from "vscode";
import type { Look, Tone } from "../../common/model/look.ts";

export type Icon = Pick<Look, "icon"> & Partial<Look>;

const colors: Record<Tone, string | undefined> = {
  none: undefined,
  good: "charts.green",
  busy: "charts.blue",
  warning: "editorWarning.foreground",
  bad: "errorForeground",
  stale: "charts.purple",
};

export function iconName({ icon }: Icon): string {
  return icon === "loading" ? "loading~spin" : icon;
}

export function themeIcon(look: Icon): vscode.ThemeIcon {
  const color = colors[look.tone ?? "none"];
  return new vscode.ThemeIcon(iconName(look), color ? new vscode.ThemeColor(color) : undefined);
}
