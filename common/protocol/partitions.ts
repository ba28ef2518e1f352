/** The runner's calls for partition status and backfills, and the webviews' share of them. */
import type {
  BackfillId,
  BackfillPreview,
  BackfillSpec,
  BackfillSummary,
} from "../model/backfill.ts";
import type { CodeLocation } from "../model/code-location.ts";
import type { CellAttempt, MatrixSection, Subject } from "../model/partitions.ts";
import type { Selection } from "../model/run.ts";
import type { Outcome } from "./problem.ts";
import type { Runtime, Site } from "./runtime.ts";

export interface MatrixRequest {
  location: CodeLocation;
  /** Assets by key, or a job by name. With neither, every asset of the location. */
  selection?: Selection;
  /** Shows this backfill's selection and partitions instead, and only what it did with them. */
  backfill?: BackfillId;
  /** What is outdated follows this editor's text, and not the saved files. */
  editor?: string;
}

export interface Cell {
  subject: Subject;
  partition: string;
}

export interface PartitionCalls {
  // These import the user's code.
  /**
   * Answers once partition keys and other tools' work are up to date, with the selection in the
   * form that `matrix` takes.
   */
  refreshPartitions(
    request: Site & { selection?: Selection },
  ): Promise<Outcome<Selection | undefined>>;
  previewBackfill(request: {
    runtime: Runtime;
    spec: BackfillSpec;
  }): Promise<Outcome<BackfillPreview>>;
  /** Answers once the first runs are on their way. */
  startBackfill(request: { runtime: Runtime; spec: BackfillSpec }): Promise<Outcome<BackfillId>>;
  /** Runs all that has not succeeded, after a failure, a cancellation or an interruption. */
  resumeBackfill(request: { runtime: Runtime; id: BackfillId }): Promise<Outcome<BackfillId>>;

  /** Answers once its runs are over. */
  cancelBackfill(id: BackfillId): Promise<void>;

  // These read history, with no Python running.
  /** Undefined until the location has been loaded with all that the selection names. */
  matrix(request: MatrixRequest): Promise<MatrixSection[] | undefined>;
  /** Newest first. */
  cellHistory(cell: Cell): Promise<CellAttempt[]>;
  /** Newest first. */
  backfills(page: { limit: number }): Promise<BackfillSummary[]>;
  backfill(id: BackfillId): Promise<BackfillSummary | undefined>;
}

export interface PartitionEvents {
  onBackfillChanged(backfill: BackfillSummary): void;
}

export interface PartitionsPage extends MatrixRequest {
  kind: "partitions";
  /** Opens with the backfill dialog showing. */
  dialog?: boolean;
}

/** What the partitions page asks of the extension. */
export interface PartitionPageCalls {
  matrix(request: MatrixRequest): Promise<MatrixSection[] | undefined>;
  cellHistory(request: Cell & { root: string }): Promise<CellAttempt[]>;
  backfills(location: CodeLocation): Promise<BackfillSummary[]>;
  refreshPartitions(location: CodeLocation): Promise<Outcome<unknown>>;
  previewBackfill(spec: BackfillSpec): Promise<Outcome<BackfillPreview>>;
  startBackfill(spec: BackfillSpec): Promise<Outcome<BackfillId>>;
  resumeBackfill(request: { location: CodeLocation; id: BackfillId }): Promise<Outcome<BackfillId>>;
  cancelBackfill(request: { root: string; id: BackfillId }): Promise<void>;
}
