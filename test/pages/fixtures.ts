import { chromium, type Browser } from "@playwright/test";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import type { Page } from "../../common/protocol/webview.ts";
import { findChromium } from "../../scripts/setup/editor.ts";
import type { Project } from "../support/project.ts";
import { openPage } from "./host.ts";

/** One browser for the tests of a file. What a test opens in it is closed when the test ends. */
export function pagesOf(project: Project) {
  let browser: Browser;
  beforeAll(async () => {
    await project.keepRunner();
    browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu"] });
  });
  afterAll(() => browser.close());
  return async (page: Page, options?: Parameters<typeof openPage>[3]) => {
    const opened = await openPage(browser, project, page, options);
    onTestFinished(() => opened.tab.close());
    return opened;
  };
}
