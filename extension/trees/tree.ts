/**
 * A tree of plain values that redraws only what differs. VS Code forgets a branch's items while it
 * refreshes them, so redrawing everything at each change of status would swallow clicks.
 */
import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { themeIcon, type Icon } from "../workbench/icons.ts";
import { paced } from "../workbench/paced.ts";

export interface Item extends Omit<vscode.TreeItem, "label" | "iconPath"> {
  label: string;
  appearance?: Icon;
  children?: () => this[];
}

export class Tree<Node extends Item> implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Node | undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  readonly refresh = paced(() => this.redraw());

  private readonly topLevel: () => Node[];
  /** The children that VS Code was last given, by their parent. The tree stands for the top. */
  private readonly shown = new WeakMap<object, Node[]>();
  /** Parents whose children VS Code has yet to ask for again, as it does once they are in sight. */
  private readonly outdated = new WeakSet<object>();
  private readonly clicks = new WeakMap<Node, { name: string; registration: vscode.Disposable }>();

  constructor(topLevel: () => Node[]) {
    this.topLevel = topLevel;
  }

  /** A row that stays keeps its node, and with that its command. */
  getChildren(parent?: Node): Node[] {
    const before = this.shown.get(parent ?? this) ?? [];
    const unclaimed = Map.groupBy(before, identity);
    const children = this.list(parent).map((fresh) => {
      const kept = unclaimed.get(identity(fresh))?.shift();
      return kept ? Object.assign(kept, fresh) : fresh;
    });
    this.release([...unclaimed.values()].flat());
    this.shown.set(parent ?? this, children);
    this.outdated.delete(parent ?? this);
    return children;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const iconPath = node.appearance && themeIcon(node.appearance);
    const command = node.command && { title: node.command.title, command: this.clickOf(node) };
    return Object.assign(new vscode.TreeItem(node.label), node, { iconPath, command });
  }

  dispose(): void {
    this.release(this.shown.get(this) ?? []);
    this.changed.dispose();
  }

  private redraw(parent?: Node): void {
    const shown = this.shown.get(parent ?? this);
    if (!shown || this.outdated.has(parent ?? this)) return;
    const fresh = this.list(parent);
    if (!isDeepStrictEqual(shown.map(identity), fresh.map(identity))) {
      this.outdated.add(parent ?? this);
      this.changed.fire(parent);
      return;
    }
    for (const [index, node] of shown.entries()) {
      const before = JSON.stringify(node);
      Object.assign(node, fresh[index]);
      if (JSON.stringify(node) === before) this.redraw(node);
      else this.changed.fire(node);
    }
  }

  /**
   * VS Code drops a command's arguments when it redraws the item, so a click on a row whose status
   * is changing would be lost. A command that needs no arguments outlives the redraw.
   */
  private clickOf(node: Node): string {
    const known = this.clicks.get(node);
    if (known) return known.name;
    const name = `_daglens.click.${randomUUID()}`;
    const registration = vscode.commands.registerCommand(name, () => run(node.command));
    this.clicks.set(node, { name, registration });
    return name;
  }

  private release(gone: Node[]): void {
    for (const node of gone) {
      this.clicks.get(node)?.registration.dispose();
      this.release(this.shown.get(node) ?? []);
    }
  }

  private list(parent: Node | undefined): Node[] {
    return parent ? (parent.children?.() ?? []) : this.topLevel();
  }
}

function identity({ id, label }: Item): string {
  return id ?? label;
}

function run(click: vscode.Command | undefined): unknown {
  const values: unknown[] = click?.arguments ?? [];
  return click && vscode.commands.executeCommand(click.command, ...values);
}
