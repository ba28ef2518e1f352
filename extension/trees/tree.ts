/**
 * A tree of plain values that redraws only what differs. VS Code forgets a branch's items while it
 * refreshes them, so redrawing everything at each change of status would swallow clicks.
 */
import { randomUUID } from "node:crypto";
import * as vscode from "vscode";
import type { Look } from "../feedback/looks.ts";
import { Owner } from "../workbench/owner.ts";

export interface Item extends Omit<vscode.TreeItem, "label" | "iconPath"> {
  label: string;
  look?: Look;
  children?: () => this[];
}

export class Tree<Node extends Item> extends Owner implements vscode.TreeDataProvider<Node> {
  private readonly changed = this.own(new vscode.EventEmitter<Node | undefined>());
  readonly onDidChangeTreeData = this.changed.event;

  private readonly topLevel: () => Node[];
  /** The children that VS Code holds, by their parent. The tree itself stands for the top. */
  private readonly shown = new WeakMap<object, Node[]>();
  /** The names of the commands that `bind` has registered, by the call that each one makes. */
  private readonly bound = new Map<string, string>();

  constructor(topLevel: () => Node[]) {
    super();
    this.topLevel = topLevel;
  }

  getChildren(parent?: Node): Node[] {
    const children = this.list(parent);
    this.shown.set(parent ?? this, children);
    return children;
  }

  getTreeItem(node: Node): vscode.TreeItem {
    const { icon, color } = node.look ?? {};
    const tint = color === undefined ? undefined : new vscode.ThemeColor(color);
    const iconPath = icon === undefined ? undefined : new vscode.ThemeIcon(icon, tint);
    const command = node.command && this.bind(node.command);
    return Object.assign(new vscode.TreeItem(node.label), node, { iconPath, command });
  }

  refresh(parent?: Node): void {
    const shown = this.shown.get(parent ?? this);
    if (!shown) return;
    const fresh = this.list(parent);
    if (identities(shown) !== identities(fresh)) {
      this.shown.delete(parent ?? this);
      this.changed.fire(parent);
      return;
    }
    for (const [index, node] of shown.entries()) {
      const before = JSON.stringify(node);
      Object.assign(node, fresh[index]);
      if (JSON.stringify(node) === before) this.refresh(node);
      else this.changed.fire(node);
    }
  }

  /**
   * VS Code drops a command's arguments when it redraws the item, so a click on a row whose status
   * is changing would be lost. A command that needs no arguments outlives the redraw.
   */
  private bind({ title, command, arguments: values = [] }: vscode.Command): vscode.Command {
    const call = JSON.stringify([command, values]);
    let name = this.bound.get(call);
    if (name === undefined) {
      name = `_daglens.click.${randomUUID()}`;
      const run = (): unknown => vscode.commands.executeCommand(command, ...(values as unknown[]));
      this.own(vscode.commands.registerCommand(name, run));
      this.bound.set(call, name);
    }
    return { title, command: name };
  }

  private list(parent: Node | undefined): Node[] {
    return parent ? (parent.children?.() ?? []) : this.topLevel();
  }
}

function identities(items: Item[]): string {
  return JSON.stringify(items.map(({ id, label }) => id ?? label));
}
