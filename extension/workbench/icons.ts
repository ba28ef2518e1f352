/** Draws the looks that pages also use, in the workbench's icons and colours. */
import * as vscode from "vscode";
import type { Appearance, Tone } from "../../common/model/appearance.ts";

export type Icon = Pick<Appearance, "icon"> & Partial<Appearance>;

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

export function themeIcon(appearance: Icon): vscode.ThemeIcon {
  const color = colors[appearance.tone ?? "none"];
  return new vscode.ThemeIcon(
    iconName(appearance),
    color ? new vscode.ThemeColor(color) : undefined,
  );
}
