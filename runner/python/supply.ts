/** Where workers come from. `forked/` and `pooled/` each provide this, and nothing else tells them apart. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { RunId, Selection } from "../../common/model/run.ts";
import type { Result } from "./contract/calls.ts";
import type { TrialFault } from "./contract/sharing.ts";
import type { Reaper } from "./reaper.ts";
import type {
  Clerk,
  Importer,
  LoadedDefinitions,
  NewWorker,
  ParentWorker,
  StepExecutor,
} from "./roles.ts";
import type { StartOptions } from "./start.ts";

/** What the processes need to know of the runner's own life. */
export interface Presence {
  /** Whether a window or `daglens serve` is there, so that more work is likely. */
  isAttended(): boolean;
  /** Keeps the runner up until the returned function is called. */
  hold(): () => void;
}

export interface SupplySetting {
  /** The worker that opened the instance, which has done nothing else. */
  first: NewWorker;
  start(options?: StartOptions): Promise<NewWorker>;
  reaper: Reaper;
  python: string;
  cache: string;
  /** The files and folders that change when any package is installed. */
  installed: string[];
  presence: Presence;
  /** The project's folder, and that of its workspace. */
  folders: string[];
  /** Has the supply closed, once the work in progress is over. */
  retire(): void;
}

export interface Supply {
  readonly trials: LibraryTrials;
  /** How long the clerk and the reaper stay with nothing to do. */
  readonly helperLingerMs?: number;
  /** For each request of a client. What the runner does by itself keeps no process. */
  noteRequest?(): void;
  /** Has imported Dagster and `libraries`, and none of that is out of date. */
  take(libraries: string[]): Promise<NewWorker>;
  newClerk(): Promise<Clerk>;
  /** Gets ready for a later `take`, which is also where a failure shows. */
  prepare(libraries: string[]): Promise<unknown>;
  /** So many of a run's steps are still to call `take`. */
  expect(run: RunId, libraries: string[], steps: number): void;
  keep(imported: Imported, found: Result<"keep">): KeptImport;
  /** For a run whose import may be shared. Undefined if it cannot be done all the same. */
  copiesOf(host: Imported, run: PlannedRun): Copies | undefined;
  close(): void;
}

/** Which of the listed libraries may be imported ahead of the user's code. */
export interface LibraryTrials {
  /** Tries those that have no result yet. */
  run(names: string[]): Promise<void>;
  passed(names: string[]): string[];
  faultOf(name: string): TrialFault | undefined;
}

export interface Imported {
  location: CodeLocation;
  worker: Importer;
  /** The variables that are particular to the launch. */
  launchEnv: Record<string, string>;
  /** The listed libraries that the code imports, and that may be imported ahead of it. */
  libraries: string[];
}

/** `exact` work must find what a new import would. */
export type Purpose = "exact" | "question" | "tick";

/** An import that stays, so that later work need not make it again. */
export interface KeptImport {
  /** For the work that asked for the import. `describe` is given a process too. */
  lendFirst(
    selection: Selection | undefined,
    describe: (worker: Importer) => Promise<unknown>,
  ): Promise<Importer>;
  /** False if `lend` would have to wait for an import. */
  isReadyFor(purpose: Purpose): boolean;
  /** Up to date with edits. Undefined if only a new import can serve. */
  lend(purpose: Purpose, selection?: Selection): Promise<Importer | undefined>;
  /** After a question. A run sees to its worker's end itself. */
  takeBack(worker: Importer): Promise<void>;
  /** Only where that takes no import. */
  freeze?(): Promise<FrozenImport>;
  /** Work in progress goes on. */
  release(): void;
}

/** A kept import as it was at one moment. It follows no edit. */
export interface FrozenImport {
  /** The process lasts for as long as `use` does. */
  lend(use: (definitions: LoadedDefinitions) => Promise<void>): Promise<void>;
  release(): void;
}

export interface PlannedRun {
  id: RunId;
  recipe: string;
  startMethod: string | null;
}

/** The steps that are still to start. */
export interface StepsLeft {
  waiting?: number;
  queued?: number;
}

/** A file that the import would now find otherwise. */
export type Changed = NonNullable<Result<"changed">>;

/** Processes for a run's steps, which hold its import and its plan. */
export interface Copies {
  /** Rejects if the process that was to give one has ended. */
  take(): Promise<{ worker: StepExecutor } | { changed: Changed }>;
  expect(steps: StepsLeft): void;
  /** No more will be taken. */
  retire(): void;
  close(): Promise<void>;
}

/** Whether it lives, and would find all that it has imported as it was. */
export function isCurrent(worker: ParentWorker): Promise<boolean> {
  return worker.call("changed", {}).then(
    (changed) => !changed,
    () => false,
  );
}
