/** The editor commands that lenses and webviews invoke, each with its one argument. */
import type { AssetKey } from "../model/asset-key.ts";
import type { CodeLocation } from "../model/code-location.ts";
import type { EditedPlace } from "../model/outdated.ts";
import type { RunId, RunSpec } from "../model/run.ts";
import type { TriggerCommands } from "./automation.ts";
import type { CorrectionCommands } from "./corrections.ts";
import type { MatrixRequest } from "./partitions.ts";

export interface RunAddress {
  root: string;
  run: RunId;
}

export interface Commands extends CorrectionCommands, TriggerCommands {
  /**
   * Saves, then runs. Where the spec has no partition or config, the last-used ones apply, and
   * failing that the latest partition. Missing config opens the launch form.
   */
  "daglens.launch": RunSpec;
  "daglens.launchPartition": RunSpec;
  "daglens.launchForm": RunSpec;
  "daglens.debug": RunSpec;
  /** Runs only what is missing or outdated. `withUpstream` first adds the ancestors that are. */
  "daglens.launchOutdated": { spec: RunSpec; withUpstream?: boolean };
  /** As `daglens.launch`, and shows what the run does to the data. */
  "daglens.launchAndCompare": RunSpec;
  /** Asks which of a factory's assets to materialize. */
  "daglens.launchSome": { location: CodeLocation; assets: AssetKey[] };
  /** Explains an asset's automation condition on its page, and asks which if there are several. */
  "daglens.explain": { location: CodeLocation; assets: AssetKey[] };
  "daglens.showAsset": { location: CodeLocation; asset: AssetKey };
  "daglens.showAssetLineage": { location: CodeLocation; asset: AssetKey };
  "daglens.showJob": { location: CodeLocation; job: string };
  "daglens.preview": { location: CodeLocation; asset: AssetKey; partition?: string };
  "daglens.showPartitions": MatrixRequest;
  "daglens.backfill": MatrixRequest;
  "daglens.showRun": RunAddress;
  /** Opens the edit that made an asset outdated. */
  "daglens.showEdit": EditedPlace;
}
