/** The webview pages, in the words of their user. Everything is found by its accessible name. */
import type { FrameLocator, Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A Python file beside this one, as the only file of a project. */
export function project(name: string) {
  return { "definitions.py": readFileSync(join(import.meta.dirname, name), "utf8") };
}

/** A node or row is named "NAME: STATE". */
const named = (name: string) => new RegExp(`^${name.replaceAll(/[[\].]/g, "\\$&")}[: ]`);

class View {
  readonly frame: FrameLocator | Page;

  constructor(frame: FrameLocator | Page) {
    this.frame = frame;
  }

  button(name: string) {
    return this.frame.getByRole("button", { name, exact: true });
  }

  async press(name: string) {
    await this.button(name).click();
  }

  textbox(name: string) {
    return this.frame.getByRole("textbox", { name, exact: true });
  }

  link(name: string | RegExp) {
    return this.frame.getByRole("link", { name });
  }

  async choose(dropdown: string, option: string) {
    const box = this.frame.getByRole("combobox", { name: dropdown, exact: true });
    await box.click();
    await box.getByRole("option", { name: option, exact: true }).click();
  }

  async tick(name: string) {
    await this.frame.getByRole("checkbox", { name }).click();
  }

  async showTab(name: string) {
    await this.frame.getByRole("tab", { name }).click();
  }

  get hiddenSelection() {
    return this.frame.getByRole("status", { name: "Hidden selection" });
  }

  get alerts() {
    return this.frame.getByRole("alert");
  }
}

export class LineageView extends View {
  get nodes() {
    return this.frame.getByRole("treeitem");
  }

  node(key: string) {
    return this.frame.getByRole("treeitem", { name: named(key) });
  }
}

export class GraphView extends View {
  get stage() {
    return this.frame.getByRole("listbox", { name: "Graph" });
  }

  get cards() {
    return this.stage.getByRole("option");
  }

  card(title: string) {
    return this.stage.getByRole("option", { name: named(title) });
  }

  /** The line that tells of the card that is pointed at or selected. */
  get facts() {
    return this.frame.getByRole("group", { name: "Card" });
  }

  get outcome() {
    return this.frame.getByRole("group", { name: "Latest run" }).getByRole("status");
  }
}

export class AssetView extends View {
  section(title: string) {
    return this.frame.getByRole("region", { name: title });
  }

  check(name: string) {
    return this.frame.getByRole("listitem", { name: named(name) });
  }
}

export class PreviewView extends View {
  get columns() {
    return this.frame.getByRole("columnheader").filter({ hasText: /./ });
  }

  get cells() {
    return this.frame.getByRole("gridcell");
  }
}

export class RunView extends View {
  get outcome() {
    return this.frame.getByRole("status", { name: "Outcome" });
  }

  get log() {
    return this.frame.getByRole("log");
  }

  get steps() {
    return this.frame.getByRole("treeitem");
  }

  step(name: string) {
    return this.frame.getByRole("treeitem", { name: named(name) });
  }
}

export class LaunchView extends View {
  field(name: string) {
    return this.frame.getByRole("group", { name, exact: true });
  }
}
