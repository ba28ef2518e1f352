/** A real VS Code with the packaged extension installed, and a browser to show it in. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { chromium } from "@playwright/test";
import { addressFile, type Address } from "../../../runner/client/project-folder.ts";
import { root, run } from "../../../scripts/setup/checkout.ts";
import { codeServer, findChromium, installEditor } from "../../../scripts/setup/editor.ts";
import { testPython } from "../../../scripts/setup/python.ts";
import { Editor } from "./editor.ts";
import { patience } from "./patience.ts";

export interface OpenOptions {
  /** User settings, on top of the quiet defaults below. */
  settings?: Record<string, unknown>;
  /** False opens the folder in Restricted Mode. */
  trusted?: boolean;
  /** Opens a link to the folder, where a terminal would name the folder itself. */
  linked?: boolean;
}

export type EditorServer = Awaited<ReturnType<typeof startEditorServer>>;

const quietSettings = {
  "chat.disableAIFeatures": true,
  // Text is typed a character at a time, and must arrive as it is written.
  "editor.autoClosingBrackets": "never",
  "editor.autoClosingQuotes": "never",
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off", comments: "off", strings: "off" },
  "editor.suggestOnTriggerCharacters": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "remote.autoForwardPorts": false,
  "security.workspace.trust.startupPrompt": "never",
  // The launcher's flag does not reach the built-in extensions.
  "telemetry.telemetryLevel": "off",
  "workbench.colorTheme": "Dark Modern",
  "workbench.editor.useModal": "off",
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

// These start in every window, and no test has a use for them.
const idleExtensions = [
  "configuration-editing",
  "debug-auto-launch",
  "emmet",
  "extension-editing",
  "git",
  "git-base",
  "github",
  "json-language-features",
  "merge-conflict",
  "npm",
].map((name) => `vscode.${name}`);

// With AI features off, the first window would disable it by restarting its extension host in
// mid-start, which can leave two hosts running.
const chatExtension = "GitHub.copilot-chat";

/** Returns the VSIX's path. `DAGLENS_VSIX` names one that is already built. */
export function packageExtension() {
  installEditor();
  if (process.env.DAGLENS_VSIX) return resolve(process.env.DAGLENS_VSIX);
  run(process.execPath, "scripts/package.ts");
  return join(root, "daglens.vsix");
}

export async function startEditorServer(vsix: string) {
  // The extension, its data and every project lie under a path with a space and an accent.
  const home = realpathSync(mkdtempSync(join(tmpdir(), "daglens éditeur-")));
  const flags = [
    `--config=${join(home, "config.yaml")}`,
    `--user-data-dir=${join(home, "data")}`,
    `--extensions-dir=${join(home, "extensions")}`,
  ];
  const { DAGSTER_HOME, VIRTUAL_ENV, VSCODE_IPC_HOOK_CLI, ...inherited } = process.env;
  const env = {
    ...inherited,
    DAGLENS_HOME: join(home, "daglens"),
    DAGSTER_DISABLE_TELEMETRY: "1",
    DO_NOT_TRACK: "1",
    VSCODE_SKIP_BUILTIN_EXTENSIONS: [...idleExtensions, chatExtension].join(),
    XDG_DATA_HOME: join(home, "share"),
  };
  execFileSync(codeServer, [...flags, "--install-extension", vsix], { env, stdio: "pipe" });

  const server = spawn(codeServer, [...flags, "--auth=none", "--bind-addr=127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "pipe"],
  });
  const exited = once(server, "exit");
  const killServer = () => {
    if (server.exitCode === null) process.kill(-server.pid!, "SIGKILL");
  };
  process.once("exit", killServer);
  let output = "";
  server.stderr.on("data", (chunk) => (output += chunk));
  const url = await new Promise<string>((resolve, reject) => {
    server.stdout.on("data", (chunk) => {
      const address = /listening on (http:\S+)/.exec((output += chunk))?.[1];
      if (address) resolve(address);
    });
    void exited.then(() => reject(new Error(`code-server stopped:\n${output}`)));
  });

  // Without this, Chromium emulates a GPU, which takes more CPU than drawing does.
  const browser = await chromium.launch({
    executablePath: findChromium(),
    args: ["--disable-gpu"],
  });
  // Shared, so that only the first window pays for fetching and compiling the workbench.
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
  context.setDefaultTimeout(patience);
  await context.addInitScript(holdStill);

  return {
    home,

    /** Writes the files into a new folder, and opens that in a new window. */
    async open(
      files: Record<string, string>,
      { settings, trusted = true, linked }: OpenOptions = {},
    ) {
      const folder = join(mkdtempSync(join(home, "folder-")), "project");
      mkdirSync(folder);
      for (const [name, text] of Object.entries(files)) write(join(folder, name), text);
      const userSettings = {
        ...quietSettings,
        "security.workspace.trust.enabled": !trusted,
        "daglens.python": testPython(),
        ...settings,
      };
      write(join(home, "data", "User", "settings.json"), JSON.stringify(userSettings));
      // A remote window takes paths only from the machine's settings.
      const machineSettings = { "daglens.python": userSettings["daglens.python"] };
      write(join(home, "data", "Machine", "settings.json"), JSON.stringify(machineSettings));

      const editor = new Editor(await context.newPage(), folder);
      const opened = linked ? `${folder} link` : folder;
      if (linked) symlinkSync(folder, opened);
      await editor.page.goto(`${url}?folder=${encodeURIComponent(opened)}`);
      await editor.ready();
      return editor;
    },

    async stop() {
      await browser.close();
      process.off("exit", killServer);
      killServer();
      await exited;
      stopRunners(env.DAGLENS_HOME);
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** A spinner or a fading scroll bar has the whole window drawn again, many times a second. */
function holdStill() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(
    "*, ::before, ::after { animation: none !important; transition: none !important }",
  );
  document.adoptedStyleSheets.push(sheet);
}

/** Runners are detached, and one whose test failed in mid-run would never end. */
function stopRunners(daglensHome: string) {
  for (const file of globSync(addressFile(join(daglensHome, "projects", "*")))) {
    try {
      process.kill((JSON.parse(readFileSync(file, "utf8")) as Address).pid);
    } catch {
      // It has just ended by itself.
    }
  }
}

function write(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
