/** Says when to let an environment go. On Windows, no package can be replaced while it is loaded. */
import { watch, type FSWatcher } from "node:fs";
import { join } from "node:path";
import { fingerprintOf } from "../../fingerprint.ts";

const idleMs = 15 * 60_000;

// An installer writes one of these before it touches the environment, or a checkout brings it.
const packageLists = [
  "pyproject.toml",
  "uv.lock",
  "poetry.lock",
  "pdm.lock",
  "pixi.lock",
  "Pipfile.lock",
  "requirements.txt",
  "environment.yml",
];

export class Tenancy {
  private readonly timer: NodeJS.Timeout;
  private readonly watchers: FSWatcher[];

  constructor(folders: string[], letGo: () => void) {
    this.timer = setTimeout(letGo, idleMs).unref();
    this.watchers = folders.flatMap((folder) => {
      const files = packageLists.map((name) => join(folder, name));
      const before = fingerprintOf(files);
      // Windows also reports a file that was only read.
      const onEvent = (_: string, name: string | null): void => {
        if (packageLists.includes(name ?? "") && fingerprintOf(files) !== before) letGo();
      };
      try {
        return watch(folder, { persistent: false }, onEvent).on("error", letGo);
      } catch {
        // Some network drives cannot be watched, which leaves the timer and the command.
        return [];
      }
    });
  }

  renew(): void {
    this.timer.refresh();
  }

  end(): void {
    clearTimeout(this.timer);
    for (const watcher of this.watchers.splice(0)) watcher.close();
  }
}
