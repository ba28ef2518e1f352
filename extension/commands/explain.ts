/** "Why?": opens an asset's page, which then explains its automation condition. */
import * as vscode from "vscode";
import type { Commands } from "../../common/protocol/commands.ts";
import { refusalOf } from "../../common/protocol/refusals.ts";
import type { Pages } from "../webviews/pages.ts";
import { showProblem } from "../workbench/messages.ts";
import { withoutIcons } from "../workbench/plain-text.ts";
import { saveProject } from "../workbench/saving.ts";

export async function openExplanation(
  pages: Pages,
  { location, assets }: Commands["daglens.explain"],
): Promise<void> {
  const items = assets.map((key) => ({ label: withoutIcons(key), key }));
  const picked =
    items.length > 1
      ? await vscode.window.showQuickPick(items, { title: "Asset to explain" })
      : items[0];
  if (!picked) return;
  const file = await saveProject(location.root);
  if (file === undefined)
    pages.open({ kind: "asset", location, asset: picked.key, explainAt: Date.now() });
  else showProblem(location.root, refusalOf("file-not-saved", { file }));
}
