/**
 * VS Code keeps a little of each row that it draws until the view is disposed, and draws a whole
 * list again for each row that is added. So the view of a growing list is replaced now and then.
 */
import * as vscode from "vscode";

const maxRowsDrawn = 1_000;

export function registerRenewedView<Row>(
  id: string,
  rows: vscode.TreeDataProvider<Row>,
): vscode.Disposable {
  let drawn = 0;
  let isWanted = true;
  const register = (): vscode.Disposable =>
    vscode.window.registerTreeDataProvider<Row>(id, {
      onDidChangeTreeData: rows.onDidChangeTreeData,
      getChildren: (parent) => rows.getChildren(parent),
      getTreeItem: (row) => {
        drawn += 1;
        return rows.getTreeItem(row);
      },
    });
  let view = register();

  // Only when the list is about to be drawn again anyway.
  const renewal = rows.onDidChangeTreeData?.(async (changed) => {
    if (changed || drawn < maxRowsDrawn) return;
    drawn = 0;
    await view.dispose();
    if (isWanted) view = register();
  });
  return new vscode.Disposable(() => {
    isWanted = false;
    renewal?.dispose();
    view.dispose();
  });
}
