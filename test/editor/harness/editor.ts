/** One VS Code window, in the words of its user. Selectors of the workbench live only here. */
import { expect as impatient, type Locator, type Page } from "@playwright/test";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { patience } from "./patience.ts";
import { processesOf } from "./processes.ts";

// Benchmarks use this class too, where playwright.config.ts does not apply.
const expect = impatient.configure({ timeout: patience });

// The workbench redraws under the pointer, so some actions are tried again. An attempt is long,
// because a click that times out on a busy machine may still have landed.
const attempt = { timeout: patience / 2 };
const attempts = { timeout: patience * 2 };

export class Editor {
  readonly page: Page;
  readonly folder: string;

  constructor(page: Page, folder: string) {
    this.page = page;
    this.folder = folder;
  }

  async ready() {
    const sidebar = this.page.locator(".part.sidebar");
    const isEmpty = readdirSync(this.folder).length === 0;
    const sign = isEmpty
      ? sidebar.locator(".explorer-folders-view")
      : sidebar.getByRole("treeitem");
    await sign.first().waitFor(attempts);
  }

  async reload() {
    // Unlike the browser's own reload, the command waits until the open tabs are stored.
    const loaded = this.page.waitForEvent("load", attempts);
    await this.command("Developer: Reload Window");
    await loaded;
    await this.ready();
  }

  async close() {
    // Leaving the page tells the server that the window is gone, so its extension host ends.
    this.page.on("dialog", (dialog) => void dialog.accept());
    await this.page.goto("about:blank");
    await this.page.close();
  }

  /** A file of the folder as it is on disk, if it exists. */
  read(name: string) {
    const path = join(this.folder, name);
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  }

  write(name: string, text: string) {
    writeFileSync(join(this.folder, name), text);
  }

  /** Kills the language server once there is one, or the runner once this window has reached it. */
  async crash(program: "language server" | "runner") {
    const living = () => {
      const processes = processesOf(this.folder);
      const isInUse = (pid: number) => processes.Python.some(({ parent }) => parent === pid);
      const pids = processes[program].map(({ pid }) => pid);
      return program === "runner" ? pids.filter(isInUse) : pids;
    };
    await expect.poll(living, { intervals: [100] }).toHaveLength(1);
    const [pid] = living();
    process.kill(pid!, "SIGKILL");
    await expect.poll(living, { intervals: [100] }).not.toContain(pid);
  }

  // Commands and pickers

  /** Runs a command by its title in the palette, waiting until the palette offers it. */
  async command(title: string) {
    await this.quickOpen(`>${title}`, title);
  }

  async openFile(name: string) {
    // The Explorer answers at once, while a search waits for the extension host.
    const listed = this.page.locator(".explorer-folders-view").getByLabel(name, { exact: true });
    // Another group may have the file too, behind some other tab.
    const shown = this.page.getByRole("tab", { selected: true });
    // The Explorer reuses its rows, so a click may land on a file that has just appeared.
    await expect(async () => {
      if (await listed.isVisible()) await listed.dblclick(attempt);
      else await this.quickOpen(join(this.folder, name), basename(name));
      await this.tab(basename(name)).and(shown).first().waitFor({ timeout: 5_000 });
    }).toPass(attempts);
    await this.code.waitFor();
  }

  /** Answers the picker that is open. */
  async pick(label: string) {
    await this.pickerInput.fill(label);
    await this.choice(label).click();
  }

  get pickerInput() {
    return this.page.locator(".quick-input-box input");
  }

  choice(label: string) {
    const name = this.page.locator(".label-name").getByText(label, { exact: true });
    return this.page.locator(".quick-input-list .monaco-list-row").filter({ has: name }).first();
  }

  /** Opens the palette with this text in it, wherever the focus is. */
  async search(text: string) {
    if (!(await this.pickerInput.isVisible())) {
      await this.page.locator(".command-center-center").click(attempt);
    }
    await this.pickerInput.fill(text, attempt);
  }

  private async quickOpen(text: string, label: string) {
    // The palette lists what there was when the text changed, and closes if a view takes the focus.
    await expect(async () => {
      if (await this.pickerInput.isVisible()) await this.pickerInput.fill(">>", attempt);
      await this.search(text);
      await this.choice(label).waitFor({ timeout: 5_000 });
      await this.choice(label).click(attempt);
    }).toPass(attempts);
  }

  // The text editor

  get code() {
    return this.page.locator(".editor-instance .monaco-editor .view-lines").first();
  }

  /** A line on screen. The editor draws only those in view. */
  line(text: string) {
    return this.code.locator(".view-line", { hasText: text }).first();
  }

  /** Puts the cursor at the end of the first line on screen that holds `text`. */
  async goTo(text: string) {
    // Lenses that arrive just then push the lines down, and the click lands on another one.
    await expect(async () => {
      // The cursor may stand at that very spot, and a click on it does as well.
      await this.line(text).click({ position: { x: 1, y: 5 }, force: true });
      await expect.poll(() => this.hasCursor(text), { timeout: 3_000 }).toBe(true);
    }).toPass(attempts);
    await this.page.keyboard.press("End");
  }

  private hasCursor(text: string) {
    return this.line(text).evaluate((line) => {
      const cursor = line.closest(".monaco-editor")?.querySelector(".cursors-layer .cursor");
      const distance =
        (cursor?.getBoundingClientRect().top ?? NaN) - line.getBoundingClientRect().top;
      return Math.abs(distance) < 5;
    });
  }

  /** Types over a line, keeping its indentation. The file is left unsaved. */
  async replaceLine(text: string, replacement: string) {
    await this.goTo(text);
    await this.page.keyboard.press("Shift+Home");
    await this.page.keyboard.insertText(replacement);
    await expect(this.line(replacement)).toBeVisible();
    await this.page.keyboard.press("Escape");
  }

  get lenses() {
    return this.page.locator(".codelens-decoration a");
  }

  /** Clicks a lens of the definition whose line holds `definition`, such as "def orders". */
  async clickLens(definition: string, title: string | RegExp) {
    await expect(async () => {
      const lens = (await this.lensRow(definition)).locator("a", { hasText: title });
      expect(await lens.count(), `a lens ${title} above ${definition}`).toBeGreaterThan(0);
      await lens.first().click(attempt);
    }).toPass(attempts);
  }

  /** All the lenses above a definition, as one line of text. Use it with `expect.poll`. */
  async lensText(definition: string) {
    const row = await this.lensRow(definition);
    return (await row.allInnerTexts()).join("").replaceAll(/\s+/g, " ");
  }

  /** Lenses are not children of their line, so this takes the nearest row above it. */
  private async lensRow(definition: string) {
    const id = await this.line(definition).evaluate((line) => {
      const top = (element: Element) => element.getBoundingClientRect().top;
      // A line that was just redrawn is in no editor.
      const editor = line.closest(".monaco-editor");
      const rows = [...(editor?.querySelectorAll(".codelens-decoration") ?? [])];
      const above = rows.filter((row) => top(row) > 0 && top(row) < top(line));
      return above.sort((a, b) => top(b) - top(a))[0]?.getAttribute("widgetid");
    });
    return this.page.locator(`.codelens-decoration[widgetid="${id}"]`);
  }

  get squiggles() {
    return this.page.locator(".editor-instance .squiggly-error");
  }

  /** Applies a quick fix for the line that the cursor is on. */
  async quickFix(title: string) {
    const action = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    await expect(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("ControlOrMeta+.");
      await expect(action).toHaveClass(/focused/, { timeout: 5_000 });
    }).toPass(attempts);
    await this.page.keyboard.press("Enter");
  }

  // The workbench

  tab(title: string | RegExp) {
    return this.page.locator(".tabs-container").getByRole("tab", { name: title });
  }

  get statusBar() {
    return this.page.locator('.statusbar-item[id="daglens.daglens.run"]');
  }

  get backfillStatus() {
    return this.page.locator('.statusbar-item[id="daglens.daglens.backfill"]');
  }

  get triggerStatus() {
    return this.page.locator('.statusbar-item[id="daglens.daglens.automation"]');
  }

  get notifications() {
    return this.page.locator(".notifications-toasts .notification-list-item");
  }

  /** Toasts hide themselves after a while, so this opens the list that keeps them. */
  async pastNotifications() {
    const list = this.page.locator(".notifications-center");
    if (!(await list.isVisible())) await this.page.locator('[id="status.notifications"]').click();
    return list.locator(".notification-list-item");
  }

  notification(text: string | RegExp) {
    return this.notifications.filter({ hasText: text });
  }

  /** Answers the Workspace Trust page, and closes it, since it covers the window. */
  async grantTrust() {
    const modal = this.page.locator(".monaco-modal-editor-block");
    await modal.getByRole("button", { name: /^Trust(,|$)/ }).click();
    await expect(modal).toContainText("You trust this folder");
    await modal.getByRole("button", { name: /^Close Modal Editor/ }).click();
    await expect(modal).toBeHidden();
  }

  /** An icon of the activity bar, such as "Daglens" or "Testing". */
  activity(name: string) {
    return this.page.locator(".activitybar").getByRole("tab", { name });
  }

  /** The rows of a tree in the side bar, by the title of its pane. */
  rows(pane: string) {
    const header = this.page.locator(".pane-header", { hasText: pane });
    return this.page.locator(".pane").filter({ has: header }).getByRole("treeitem");
  }

  row(pane: string, text: string | RegExp) {
    return this.rows(pane).filter({ hasText: text }).first();
  }

  /** Opens a row of a tree, whether or not the workbench has already done so. */
  async expand(row: Locator) {
    await expect(async () => {
      if ((await row.getAttribute("aria-expanded", attempt)) === "false") await row.click(attempt);
      await expect(row).toHaveAttribute("aria-expanded", "true", { timeout: 5_000 });
    }).toPass(attempts);
  }

  get stackFrames() {
    return this.page.getByRole("treegrid", { name: "Debug Call Stack" }).getByRole("row");
  }

  /** The rows of the Problems panel, once "View: Focus Problems" or the like has opened it. */
  get problems() {
    return this.page.locator(".markers-panel").getByRole("treeitem");
  }

  async showProblems() {
    await this.page.locator('[id="status.problems"]').click();
  }

  /** Clicks a button that a tree row shows under the pointer. */
  async rowAction(row: Locator, title: string) {
    await expect(async () => {
      await row.hover(attempt);
      await row.getByRole("button", { name: title }).click(attempt);
    }).toPass(attempts);
  }

  /** The words that Daglens puts after a line's code. CSS draws them, so they are not text. */
  inlineMessage(text: string) {
    return this.line(text).evaluate((line) =>
      [...line.querySelectorAll("span")]
        .map((span) => getComputedStyle(span, "::after").content)
        .filter((content) => content !== "none")
        .join(""),
    );
  }

  // Webviews

  /** The inside of the Lineage side panel. */
  get sidePanel() {
    return this.webview('[src*="purpose=webviewView"]');
  }

  /** The inside of the Daglens editor tab that is showing. */
  get tabPage() {
    return this.webview(':not([src*="purpose=webviewView"])');
  }

  private webview(filter: string) {
    const frame = this.page.locator(`iframe.webview${filter}`).filter({ visible: true });
    return frame.last().contentFrame().frameLocator("#active-frame");
  }
}
