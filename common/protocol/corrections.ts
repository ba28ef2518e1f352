/** The runner's calls that correct the record. Each change is in both stores when it answers. */
import type { AssetKey } from "../model/asset-key.ts";
import type { CodeLocation } from "../model/code-location.ts";
import type { Addition, AssetRecord, Deletion, DynamicSet } from "../model/corrections.ts";
import type { JsonObject } from "../model/json.ts";
import type { KeyRange } from "../model/key-ranges.ts";
import type { Selection } from "../model/run.ts";
import type { Outcome } from "./problem.ts";
import type { Runtime, Site } from "./runtime.ts";

export interface KeysRequest extends Site {
  /** The name of a set of dynamic partitions, or of an asset or a job that has just one. */
  set: string;
  keys: string[];
}

export interface ReportRequest extends Site {
  asset: AssetKey;
  partitions?: string[];
  range?: KeyRange;
  metadata?: JsonObject;
}

export interface CorrectionCalls {
  // These import the user's code.
  /** Those of the selection, or else of the whole location. */
  dynamicSets(request: Site & { selection?: Selection }): Promise<Outcome<DynamicSet[]>>;
  addPartitions(request: KeysRequest): Promise<Outcome<Addition>>;
  previewDeletion(request: KeysRequest): Promise<Outcome<Deletion>>;
  deletePartitions(request: KeysRequest): Promise<Outcome<Deletion>>;
  /** Oldest first, and empty if it is not partitioned. Unlike `partitionKeys`, it may be external. */
  keysOfAsset(request: Site & { asset: AssetKey }): Promise<Outcome<string[]>>;
  /** Answers with the partitions that were reported. */
  reportMaterialization(request: ReportRequest): Promise<Outcome<string[]>>;
  /**
   * Leaves out assets with nothing on record. Each of `assets` is a key or a selection. The code is
   * not imported for a key that is on record, so an asset that has left the code can be wiped.
   */
  previewWipe(request: Site & { assets: string[] | "all" }): Promise<Outcome<AssetRecord[]>>;

  wipeAssets(request: { runtime: Runtime; assets: AssetKey[] }): Promise<Outcome<AssetRecord[]>>;
}

/** What the editor asks for, where it is left out. */
export interface CorrectionTarget {
  location: CodeLocation;
  selection?: Selection;
}

export interface CorrectionCommands {
  "daglens.addPartition": CorrectionTarget;
  "daglens.deletePartitions": CorrectionTarget;
  "daglens.reportMaterialization": CorrectionTarget;
  "daglens.wipeAssets": CorrectionTarget;
}
