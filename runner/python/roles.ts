/** A worker's type says which calls it may be given. `contract/calls.ts` describes each role. */
import type { CallName, CallOf } from "./contract/calls.ts";
import type { Worker } from "./worker.ts";

/** Has Dagster imported, and can take any role. */
export type NewWorker = Worker<Exclude<CallName, CallOf<"reaper">>>;

export type ParentWorker = Worker<CallOf<"parent">>;
export type LibraryTester = Worker<CallOf<"libraryTester">>;
export type Clerk = Worker<CallOf<"clerk">>;
export type LoadedDefinitions = Worker<CallOf<"definitions">>;
export type Importer = Worker<CallOf<"importer">>;
export type StepExecutor = Worker<CallOf<"step">>;
export type Courier = Worker<CallOf<"courier">>;
export type ReaperWorker = Worker<CallOf<"reaper">>;

/** Records a run's events: the clerk, or a worker that has the job's loggers. */
export type Scribe = Worker<CallOf<"clerk"> & CallOf<"step">>;
/** Lists and maps partition keys: the clerk, or a worker that has the user's own classes. */
export type KeyLister = Worker<CallOf<"clerk"> & CallOf<"definitions">>;
