/** Specs import `test` and `expect` from here. One VS Code serves them all, a window each. */
import { test as base } from "@playwright/test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Editor } from "./editor.ts";
import { startEditorServer, type EditorServer } from "./server.ts";

export { expect } from "@playwright/test";
export type { Editor };

export const test = base.extend<{ open: EditorServer["open"] }, { server: EditorServer }>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads the pattern
    async ({}, use) => {
      const server = await startEditorServer(process.env.DAGLENS_VSIX!);
      await use(server);
      await server.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  open: async ({ server }, use, testInfo) => {
    const editors: Editor[] = [];
    await use(async (files, options) => {
      const editor = await server.open(files, options);
      editors.push(editor);
      return editor;
    });

    const failed = testInfo.status !== testInfo.expectedStatus;
    for (const [index, editor] of editors.entries()) {
      if (editor.page.isClosed()) continue;
      if (failed)
        await editor.page.screenshot({ path: testInfo.outputPath(`window-${index}.png`) });
      await editor.close();
    }
    if (failed) {
      cpSync(join(server.home, "data", "logs"), testInfo.outputPath("logs"), { recursive: true });
    }
  },
});
