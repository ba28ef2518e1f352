import type { Importer } from "../python/roles.ts";

/** A look at what one import has used, while its process is still there to refresh it. */
export interface Visit {
  worker: Importer;
  /** When the import began. */
  importedAt: number;
  hasFailed: boolean;
  /** The user has asked for this one to be refreshed, whether or not it needs it. */
  isRequested(key: string): boolean;
  /** True only once in a load, or code that writes its own sources would be imported for ever. */
  isFirstRefreshOf(key: string): boolean;
  /** Says what the user is waiting for. */
  announce(activity: string): void;
  /** What the import read is no longer there, so the code must be imported again. */
  spoilImport(): void;
}
