/** Keeps a warm Python for each interpreter and environment in recent use. */
import pLimit from "p-limit";
import { keepRecent } from "../../common/collections.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Folders } from "../client/folders.ts";
import { within } from "../within.ts";
import type { Surroundings } from "./start.ts";
import type { Presence } from "./supply.ts";
import { WarmPython } from "./warm-python.ts";

// An editor, a terminal and a debugging session.
const maxWarmPythons = 3;
// An idle process ends well within this.
const releaseMs = 5_000;

// These differ between two terminals of one user, and no library reads them as it loads.
const incidental =
  /^(_|PWD|OLDPWD|SHLVL|PS1|COLUMNS|LINES|WINDOWID|GPG_TTY|SSH_(TTY|CLIENT|CONNECTION)|(TMUX|WT|KITTY|WEZTERM|GNOME_TERMINAL)_\w+|\w*_SESSION_(ID|KEY)|VSCODE_\w+)$/;

export class Pythons {
  private readonly warm = new Map<string, Promise<WarmPython>>();
  private readonly folders: Folders;
  private readonly presence: Presence;
  /** Two first starts at once would race to create an instance that is not in SQLite. */
  private readonly oneAtATime = pLimit(1);

  constructor(folders: Folders, presence: Presence) {
    this.presence = presence;
    this.folders = folders;
  }

  async get(runtime: Runtime): Promise<WarmPython> {
    // Dagster would be started in the root, and `.env` may refer to that as `${PWD}`.
    const shared = { ...runtime, env: { ...variables(runtime, false), PWD: this.folders.root } };
    const forks = canFork(runtime);
    const key = JSON.stringify([runtime.python, forks, runtime.umask, shared.env]);
    const next = this.refresh(this.warm.get(key), {
      runtime: shared,
      folders: this.folders,
      forks,
    });
    keepRecent(this.warm, [key, next], maxWarmPythons).forEach(retire);
    const python = await next;
    python.supply.noteRequest?.();
    return python;
  }

  /** False if some are still at work. Those end afterwards, and the next request starts others. */
  async release(): Promise<boolean> {
    const pythons = await Promise.allSettled(this.warm.values());
    const started = pythons.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
    for (const python of started) python.retire();
    return within(releaseMs, Promise.all(started.map((python) => python.gone())));
  }

  private async refresh(
    previous: Promise<WarmPython> | undefined,
    surroundings: Surroundings,
  ): Promise<WarmPython> {
    const python = await previous?.catch(() => undefined);
    if (python && !python.isRetired && !python.isOutOfDate) return python;
    python?.retire();
    return this.oneAtATime(() => WarmPython.start(surroundings, this.presence));
  }
}

/** macOS's system libraries crash after a fork, and Windows has none. */
function canFork({ fork, env }: Runtime): boolean {
  return process.platform === "linux" && fork !== "off" && env.DAGLENS_FORK !== "off";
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
