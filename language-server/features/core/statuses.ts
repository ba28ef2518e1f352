/** What history says about assets and triggers, as the extension last sent it, and the words for it. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { attemptState } from "../../../common/model/asset-state.ts";
import type { AssetStatus, Attempt } from "../../../common/model/asset-status.ts";
import { counted } from "../../../common/model/counted.ts";
import type { Outdated } from "../../../common/model/outdated.ts";
import { errorHeadline } from "../../../common/model/python-error.ts";
import type { TriggerStatus } from "../../../common/model/trigger.ts";
import type { StartingLaunch } from "../../../common/protocol/language-server.ts";

export class Statuses {
  triggers: TriggerStatus[] = [];
  starting: StartingLaunch[] = [];
  readonly #byRoot = new Map<string, Map<AssetKey, AssetStatus>>();

  replace(root: string, assets: AssetStatus[]): void {
    this.#byRoot.set(root, new Map(assets.map((status) => [status.key, status])));
  }

  of(root: string, key: AssetKey): AssetStatus | undefined {
    return this.#byRoot.get(root)?.get(key);
  }
}

const attemptIcons: Record<Attempt["state"], string> = {
  queued: "clock",
  running: "sync~spin",
  succeeded: "check",
  failed: "error",
  blocked: "circle-slash",
  skipped: "circle-slash",
  canceled: "circle-slash",
};

/** The state of the latest attempt, as a codicon's name and a few words. */
export function describeAttempt(attempt: Attempt): { icon: string; words: string } {
  const { words } = attemptState(attempt) ?? { words: attempt.state };
  const cause = attempt.state === "failed" ? `: ${errorHeadline(attempt.error)}` : "";
  return { icon: attemptIcons[attempt.state], words: words + cause };
}

/** Beside a failed or running attempt, "was edited" would seem to say that it ran older code. */
export function stalenessOf({ attempt, outdated }: AssetStatus): Outdated | undefined {
  return attempt && attemptState(attempt) ? undefined : outdated;
}

/** The last materialization's row count, under any of the names that people give it. */
export function describeRows({ latest }: AssetStatus): string | undefined {
  const [count] = Object.entries(latest?.metadata ?? {}).flatMap(([name, entry]) =>
    entry.kind === "number" && /(^|[/_ ])(rows|row_count|records)(_loaded|_written)?$/i.test(name)
      ? [entry.value]
      : [],
  );
  return count === undefined ? undefined : counted(count, "row");
}
