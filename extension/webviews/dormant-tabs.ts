/**
 * Finds the tabs that came back with the window and have not been looked at. VS Code hands such a
 * tab over only when it is shown, and until then tells nothing of it but its title.
 */
import * as vscode from "vscode";

const storageKey = "tabTitles";

export class DormantTabs {
  private readonly state: vscode.Memento;
  private readonly viewType: string;

  constructor(state: vscode.Memento, viewType: string) {
    this.state = state;
    this.viewType = viewType;
  }

  note(slot: string, title: string): void {
    const open = new Set(this.tabs().map(({ label }) => label));
    const kept = Object.entries(this.titles()).filter(([, other]) => open.has(other));
    void this.state.update(storageKey, { ...Object.fromEntries(kept), [slot]: title });
  }

  /** For a slot that has no live tab. A title that two slots share finds neither. */
  find(slot: string): vscode.Tab | undefined {
    const { [slot]: title, ...others } = this.titles();
    if (title === undefined || Object.values(others).includes(title)) return undefined;
    return this.tabs().find(({ label }) => label === title);
  }

  private titles(): Record<string, string> {
    return this.state.get(storageKey, {});
  }

  private tabs(): vscode.Tab[] {
    return vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .filter(
        ({ input }) =>
          input instanceof vscode.TabInputWebview && input.viewType.endsWith(this.viewType),
      );
  }
}
