import { unpartitioned } from "../../../common/model/partitions.ts";

/** The keys of one partitions definition at one time, in Dagster's order. */
export class KeySet {
  readonly keys: string[];
  /** Changes when the keys do. */
  readonly stamp: string;
  private readonly indexes: Map<string, number>;

  constructor(keys: string[], stamp = "") {
    this.keys = keys;
    this.stamp = stamp;
    this.indexes = new Map(keys.map((key, index) => [key, index]));
  }

  indexOf(key: string): number | undefined {
    return this.indexes.get(key);
  }
}

export const noPartitions = new KeySet([unpartitioned]);
