/** Knows what each materialization was built from, and what the code is now. */
import pLimit from "p-limit";
import { cachedBy, keepRecent } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeKeys } from "../../common/model/code-key.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { HeldFiles } from "../client/stamps.ts";
import { Judge } from "../status/judge.ts";
import type { Basis } from "../store/basis-table.ts";
import type { OpenBuilds } from "../store/build-table.ts";
import type { History } from "../store/history.ts";
import { Capture, likelySources } from "./capture.ts";
import { configReader } from "./config-hash.ts";
import { driftFrom } from "./drift.ts";
import { KeySource, type Analysed } from "./key-source.ts";
import { adopt } from "./settle.ts";
import { Witness, type Witnessed } from "./witness.ts";

export interface Surroundings {
  cacheFolder: string;
  /** Keeps the runner alive. Returns how to let go. */
  hold(): () => void;
  announce(history: History): void;
}

// By then a quick run is over and drawn, and a backfill's runs are settled many at a time.
const settleDelayMs = 1_000;
// A launch puts it off, so that it has the processor to itself, but not for ever.
const maxSettleDelayMs = 10_000;
const maxEditors = 8;

const idOf = cachedBy(locationId);

export class Provenance {
  private readonly surroundings: Surroundings;
  private readonly keys: KeySource;
  /** The keys of what is being typed: by editor, and by code location. */
  private readonly drafts = new Map<string, Map<string, CodeKeys>>();
  private readonly unsettled = new Set<Witness>();
  private readonly settling = new Set<Witness>();
  private readonly oneAtATime = pLimit(1);
  private due?: { timer: NodeJS.Timeout; since: number; release: () => void };
  private lastHeld?: WeakRef<HeldFiles>;

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
    this.keys = new KeySource(surroundings.cacheFolder);
  }

  /** Those of the saved files. Undefined if the analyser failed. */
  async currentKeys(location: CodeLocation): Promise<CodeKeys | undefined> {
    await this.settleAll();
    return (await this.keys.read(location))?.keys;
  }

  /** The saved files that make up the code. Undefined if the analyser failed. */
  async filesRead(location: CodeLocation): Promise<string[] | undefined> {
    return (await this.keys.read(location)) && this.keys.filesRead(location);
  }

  /**
   * Tells what is outdated, by the saved files or by what an editor holds. An editor does not wait
   * for the analyser after a run, and is told to ask again once that has answered.
   */
  async judge(history: History, editor?: string): Promise<Judge> {
    const drafts = this.drafts.get(editor ?? "");
    if (drafts) keepRecent(this.drafts, [editor ?? "", drafts], maxEditors);
    else await this.settleAll();
    // A terminal may have loaded the same code under another name, as a file and not as a module.
    const typed = (location: CodeLocation, asset: AssetKey): CodeKeys | undefined =>
      drafts?.get(idOf(location)) ??
      [...(drafts?.values() ?? [])].find(({ assets }) => assets.has(asset));
    const definitions = history.snapshots.definitions();
    const isWatched = (basis?: Basis): boolean => this.isWatched(basis);
    const orphans = (): OpenBuilds[] =>
      history.builds
        .open()
        .filter(
          (it) => definitions.get(it.asset)?.location && !isWatched(history.bases.find(it.basis)),
        );

    const wanted = new Set<CodeLocation | undefined>();
    for (const { asset } of orphans()) wanted.add(definitions.get(asset)?.location);
    for (const [asset, { location }] of definitions) {
      const isServed = !location || wanted.has(location) || typed(location, asset);
      if (!isServed && history.builds.has(asset)) wanted.add(location);
    }
    const saved = new Map<CodeLocation, Analysed | undefined>();
    for (const location of wanted)
      if (location) saved.set(location, await this.keys.read(location));
    const readConfig = history.bases.hasConfigFiles() ? await configReader() : undefined;

    history.transaction(() => {
      for (const open of orphans()) {
        const { asset, location } = definitions.get(open.asset) ?? {};
        const analysed = location && saved.get(location);
        if (asset && analysed) adopt(history, open, { asset, location }, analysed);
      }
    });
    const keysOf = (location: CodeLocation, asset: AssetKey): CodeKeys | undefined =>
      typed(location, asset) ?? saved.get(location)?.keys;
    return new Judge(history, definitions, driftFrom(history, { keysOf, isWatched, readConfig }));
  }

  setDraft(editor: string, location: CodeLocation, keys: CodeKeys): void {
    const drafts = this.drafts.get(editor) ?? new Map<string, CodeKeys>();
    keepRecent(this.drafts, [editor, drafts.set(locationId(location), keys)], maxEditors);
  }

  /** Call it before the code is imported. */
  capture(location: CodeLocation): Capture {
    if (this.due && Date.now() - this.due.since < maxSettleDelayMs) this.due.timer.refresh();
    return new Capture(this.keys.filesRead(location) ?? likelySources(location.root));
  }

  async witness(run: Witnessed): Promise<Witness> {
    const { location, configFiles = [] } = run.spec;
    const read = configFiles.length > 0 ? await configReader() : undefined;
    return new Witness(run, {
      keys: this.keys,
      configs: configFiles.map((pattern) => [pattern, read?.(location.root, pattern)]),
      hold: (capture) => {
        const held = capture.hold(this.lastHeld?.deref());
        this.lastHeld = new WeakRef(held);
        return held;
      },
      wantsSettling: (witness) => {
        this.unsettled.add(witness);
        this.due ??= {
          timer: setTimeout(() => void this.settleAll(), settleDelayMs),
          since: Date.now(),
          release: this.surroundings.hold(),
        };
      },
    });
  }

  /** What fails here is left open, and is then treated as a killed runner's. */
  private settleAll(): Promise<void> {
    return this.oneAtATime(async () => {
      const { due } = this;
      if (!due) return;
      this.due = undefined;
      clearTimeout(due.timer);
      const witnesses = [...this.unsettled];
      this.unsettled.clear();
      for (const witness of witnesses) this.settling.add(witness);
      for (const witness of witnesses) await witness.settle().catch(console.error);
      this.settling.clear();
      for (const history of new Set(witnesses.map((it) => it.history)))
        this.surroundings.announce(history);
      due.release();
    });
  }

  private isWatched(basis: Basis | undefined): boolean {
    const code = basis?.code;
    if (code?.state !== "awaited") return false;
    return [...this.unsettled, ...this.settling].some(({ token }) => code.token.startsWith(token));
  }
}
