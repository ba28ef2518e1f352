/** Keeps a warm Python for each interpreter and environment in recent use. */
import pLimit from "p-limit";
import { keepRecent } from "../../common/collections.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Folders } from "../client/folders.ts";
import { canFork, WarmPython } from "./warm-python.ts";

// An editor, a terminal and a debugging session.
const maxWarmPythons = 3;

// These differ between two terminals of one user, and no library reads them as it loads.
const incidental =
  /^(_|PWD|OLDPWD|SHLVL|PS1|COLUMNS|LINES|WINDOWID|GPG_TTY|SSH_(TTY|CLIENT|CONNECTION)|(TMUX|WT|KITTY|WEZTERM|GNOME_TERMINAL)_\w+|\w*_SESSION_(ID|KEY)|VSCODE_\w+)$/;

export class Pythons {
  private readonly warm = new Map<string, Promise<WarmPython>>();
  private readonly folders: Folders;
  /** Two first starts at once would race to create the Dagster instance, which Windows cannot lock. */
  private readonly oneAtATime = pLimit(1);

  constructor(folders: Folders) {
    this.folders = folders;
  }

  async get(runtime: Runtime): Promise<WarmPython> {
    // Dagster would be started in the root, and `.env` may refer to that as `${PWD}`.
    const shared = { ...runtime, env: { ...variables(runtime, false), PWD: this.folders.root } };
    const key = JSON.stringify([runtime.python, canFork(runtime), runtime.umask, shared.env]);
    const next = this.refresh(this.warm.get(key), shared);
    keepRecent(this.warm, [key, next], maxWarmPythons).forEach(retire);
    return next;
  }

  private async refresh(
    previous: Promise<WarmPython> | undefined,
    runtime: Runtime,
  ): Promise<WarmPython> {
    const python = await previous?.catch(() => undefined);
    if (python && !python.isOutOfDate) return python;
    python?.retire();
    return this.oneAtATime(() => WarmPython.start(runtime, this.folders));
  }
}

/** The variables that a launch brings along to a warm Python that was started without them. */
export function launchVariables(runtime: Runtime): Record<string, string> {
  return variables(runtime, true);
}

function variables({ env }: Runtime, ofLaunch: boolean): Record<string, string> {
  const entries = Object.entries(env).filter(([name]) => incidental.test(name) === ofLaunch);
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function retire(python: Promise<WarmPython>): void {
  python.then(
    (started) => started.retire(),
    () => undefined,
  );
}
