import * as vscode from "vscode";

/**
 * A list to tick. VS Code's own takes Enter to mean whatever is ticked, even if that is nothing, or
 * is hidden by what was typed. Here typing overrules the ticks that were offered, and Enter with
 * nothing chosen says so.
 */
export function pickMany<Item extends vscode.QuickPickItem>(
  title: string,
  items: Item[],
): Promise<Item[] | undefined> {
  const offered = items.filter(({ picked }) => picked);
  const list = vscode.window.createQuickPick<Item>();
  Object.assign(list, { title, canSelectMany: true, matchOnDescription: true, items });
  list.selectedItems = offered;

  const chosen = (): Item[] => {
    const ticked = list.selectedItems;
    const isUntouched = ticked.length === offered.length && ticked.every(({ picked }) => picked);
    const typed = list.value.trim();
    const meant =
      isUntouched && typed !== "" ? items.filter(({ label }) => label === typed) : ticked;
    return [...(meant.length > 0 ? meant : list.activeItems)];
  };
  return new Promise((resolve) => {
    list.onDidAccept(() => {
      const result = chosen();
      if (result.length === 0) {
        list.title = `${title}: tick some, or type a whole name`;
        return;
      }
      resolve(result);
      list.hide();
    });
    list.onDidHide(() => {
      resolve(undefined);
      list.dispose();
    });
    list.show();
  });
}
