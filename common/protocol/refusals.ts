/**
 * Every reason for which a request is refused, by its code. A name in braces is a fact that the
 * refusal brings along. The words serve the editor and the terminal, so they name no button or flag.
 */
import { nearest } from "../model/nearest.ts";

const selections = {
  "no-assets": "This code location has no assets.",
  "empty-selection": "The selection has no steps to run.",
  "unknown-asset": 'There is no asset "{asset}".',
  "unknown-check": '{asset} has no check "{check}".',
  "external-assets": "{assets} is external: no code here builds it.",
  "unreadable-selection": '"{clause}" is not an asset selection.',
  "unmatched-selection": 'No asset matches "{clause}".',
  "invalid-subset": "{cause}",
  "checks-without-assets": "Choose assets or a job. Checks come with their assets.",
  "no-jobs": "There are no jobs to run.",
  "job-needed": "Name a job: {jobs}.",
  "unknown-job": 'There is no job "{name}".',
  "repository-needed": 'Name the repository of "{name}": {repositories}.',
  "unknown-repository": 'There is no repository "{name}".',
  "nested-fan-out":
    "{step} has a dynamic output, but is itself mapped over one. Dagster cannot nest fan-outs: collect the first before starting the second.",
} as const;

const partitions = {
  "partition-needed": "The selection is partitioned. Name a partition, such as {latest}.",
  "not-partitioned": "A partition was given, but nothing in the selection is partitioned.",
  "no-partitions-yet": "The selection has no partitions yet.",
  "no-dynamic-partitions": "The selection has no partitions yet: none has been added to {names}.",
  "unknown-partition": 'There is no partition "{key}". They go from {first} to {last}.',
  "mixed-partitions":
    "{assets} are partitioned differently, so they cannot share a run. Run them apart, or as a backfill.",
  "range-needs-backfill":
    "{asset} cannot take a range in one run. Start a backfill, or give it BackfillPolicy.single_run().",
  "backwards-range": "The range is backwards: {first} comes after {last}.",
  "conflicting-partition-tag":
    "The tag {tag} names other partitions than those chosen. Leave it out.",
} as const;

const backfills = {
  "nothing-to-backfill":
    "Nothing in the selection is partitioned, so there is nothing to backfill.",
  "job-not-partitioned": "{name} has no partitions to backfill.",
  "unknown-range-end": '{name} has no partition "{key}". They go from {first} to {last}.',
  "range-without-partitions": '{name} has no partition "{key}". It has none yet.',
  "partitions-changed": "The partitions have been defined anew. Load the definitions again.",
  "range-complete": "No partition in that range needs a run.",
  "invalid-parallel": "The number of runs at a time must be a whole number above 0.",
  "backfill-partition-tag": "The tag {tag} would override each run's own partition. Leave it out.",
  "unknown-backfill": "There is no backfill {id} in this Dagster instance.",
  "backfill-not-over": "That backfill has not ended yet.",
  "backfill-succeeded": "Every run of that backfill has succeeded.",
  "inputs-not-built": "Its inputs are not all built, since the backfill {id} {ending}: {cause}",
} as const;

const corrections = {
  "no-dynamic-sets": "Nothing in this code location has dynamic partitions.",
  "unknown-dynamic-set":
    '"{name}" is not a set of dynamic partitions, or an asset or a job that has one. The sets are: {sets}.',
  "several-dynamic-sets": "{name} has two sets of dynamic partitions. Name one: {sets}.",
  "invalid-partition-key": "{key} cannot be a partition key, since {cause}.",
  "unknown-dynamic-partition": '{name} has no partition "{key}".',
  "report-needs-partition": "{name} is partitioned. Name a partition, such as {latest}.",
  "record-in-use": "{name} is running or queued. Wait for that to end, or cancel it.",
  "corrections-unsupported": "The record of Dagster {version} cannot be corrected from here.",
} as const;

const runs = {
  "unknown-run": "There is no run {id} in this Dagster instance.",
  "run-not-over": "That run has not ended yet.",
  "unknown-step": 'That run has no step "{step}".',
  "no-step-left": "No step is left to run: each has succeeded or was skipped. Run it again whole.",
  "outputs-in-memory": "That run kept its outputs in memory, so it can only be run again whole.",
  "run-not-recorded": "Dagster could not record the run in {instance}. {cause}",
  "debugpy-missing": "Debugging needs the Python Debugger extension, or `pip install debugpy`.",
} as const;

const config = {
  "unreadable-config": "The run config cannot be read. {cause}",
  "config-for-unknown-op": 'The config names the op "{op}", which no {owner} has.',
  "invalid-preset-name":
    "A preset's name is its file's name: use up to 80 letters, digits, spaces, dots, - and _.",
  "preset-not-saved": "The preset could not be saved. {cause}",
  "unknown-saved-preset": 'There is no preset "{name}" in {folder}.',
  "no-remembered-config": "No config is remembered for {selection}.",
} as const;

const code = {
  "no-definitions": "{source} holds no Dagster definitions.",
  "unknown-attribute": "{source} has no {attribute}.",
  "defs-folder-unsupported":
    "This version of Dagster cannot load a defs folder. Upgrade Dagster, or name a file or a module.",
  "unreadable-definitions": "The definitions cannot be read: {cause}.",
  "unknown-location": 'There is no code location "{name}". There are: {locations}.',
  "defined-nowhere": "None of the code locations has {what}. There are: {locations}.",
  "defined-in-several": "Several code locations {verb} {what}: {locations}.",
  "several-histories": "Several projects here have runs: {locations}.",
  "file-not-accessible": "{cause}",
  "file-not-saved": "{file} could not be saved, so nothing was run.",
  "folder-not-trusted": "{activity} is off, because this folder is not trusted.",
} as const;

const environment = {
  "not-utf-8": "{file} is not UTF-8. Save it with that encoding.",
  "invalid-dagster-home":
    "DAGSTER_HOME is {home}. It must be the absolute path of a folder, or not be set.",
  "variable-not-a-count": "{name} must be a whole number above 0.",
  "broken-environment":
    "{folder} is not a working virtual environment. Move it away, and try again.",
  "environment-appeared": "{folder} has just appeared. Try again.",
  "python-too-slow":
    "{python} started, but had not imported Dagster after {minutes} minutes. The machine may be overloaded, or a virus scanner or a network drive may be slowing it.",
  "no-base-python": "No Python was found to make an environment from. Install Python or uv.",
  "installation-failed": "Dagster was not installed. {cause}",
} as const;

const states = {
  "state-missing":
    "{key} cannot make its definitions until its state is fetched. Run `daglens refresh`, or Refresh Component State in the editor.",
  "unmatched-without-state":
    "{cause} {key} has no state yet, so its assets are missing. Run `daglens refresh`, or Refresh Component State in the editor.",
  "unknown-state": "No component has a state named {key}.",
} as const;

const previews = {
  "preview-without-value":
    "{asset} returned no value, so there is nothing to show. To preview a file that it writes, name that in its path metadata.",
  "preview-not-loaded": "{asset} has no value that can be loaded. {cause}.",
  "preview-transient":
    "{asset} has no stored value: its IO manager keeps one only for the run that built it. To see its data, give it an IO manager that stores it.",
  "preview-never-built": "{subject} has not been materialized yet.",
  "preview-not-built":
    "{asset} was materialized, but its IO manager has no value for it. {cause}. If it returns none, name a data file in its path metadata. Otherwise materialize it again.",
  "preview-table-missing": "{table} is not in {database}. Materialize {asset} first.",
  "preview-not-duckdb":
    "{asset} is a table in {system}. Daglens shows the tables of dbt and dlt only on DuckDB.",
  "preview-too-slow": "Loading {asset} took more than {seconds} seconds.",
  "preview-too-large": "{path} is too large to preview: the limit for JSON is 200 MB.",
  "copy-too-many-cells": "{asset} is too large to copy: the limit is {limit} cells.",
  "copy-too-large": "{asset} is too large to copy: the limit is {limit}.",
  "copy-gone": "This copy of the data has been removed. Load it again.",
  "table-unreadable": "{source} cannot be read as a table. {cause}",
  "table-engine-failed": "DuckDB, which reads the copies of data, failed: {cause}",
  "unknown-column": "{asset} has no column {column}.",
  "column-ambiguous": '{asset} has several columns "{column}". Name one by its number: {numbers}.',
  "filter-unreadable":
    '"{filter}" is not a filter. Write a column, one of = != < <= > >= ~ !~, and a value, or a column and "is null".',
  "filter-invalid": "The filter on {column} needs {expected}, and {value} is not one.",
} as const;

const automation = {
  "unknown-trigger": 'There is no {kind} "{name}".',
  "trigger-needs-daemon":
    "{name} reacts only to runs of Dagster's own, so it needs Dagster's daemon.",
  "no-condition": "{asset} has no automation condition.",
  "condition-failed": "A condition of {name} failed{place}: {cause}",
  "cursor-not-text": "{name} evaluates automation conditions, so its cursor can only be deleted.",
  "tick-too-slow": "The {kind} was stopped, since it took over {minutes} minutes.",
} as const;

const simulations = {
  "too-many-ticks":
    "The simulation would take over {limit}, and {name} needs the most. Simulate {hours} at most, or leave that out.",
  "endless-condition":
    "The condition of {asset} asks for it again and again, so the simulation would take over {limit}. Simulate {hours} at most.",
  "simulation-too-slow": "The simulation was stopped, since it took over {minutes} minutes.",
  "too-old-to-simulate": "A simulation needs Dagster 1.9 or later.",
  "supposition-outside":
    "What is supposed of {asset} at {time} lies outside the simulation, which goes from {first} to {last}.",
  "storage-not-sql":
    "A simulation works on a copy of the Dagster instance, and this one is not in an SQL database.",
} as const;

const queues = {
  "celery-missing": "Queues need Celery. Install it for {python}.",
  "queue-failed": "{cause}",
  "config-not-json": "Config goes on a queue as JSON, which has no NaN and only text for keys.",
  "broker-password-not-kept":
    "The broker's password was not kept with that run. Launch it anew, or name the broker by a variable, as in `broker: { env: CELERY_BROKER_URL }`.",
  "worker-lacks-location": 'The worker has no code location "{name}".',
  "invalid-webhook": "No webhooks are sent. {cause}",
} as const;

/** For Dagster 0.11 and 0.12. */
const pipelines = {
  "no-pipelines": "There is no pipeline.",
  "pipeline-needed": "Name a pipeline: {pipelines}.",
  "unknown-pipeline": 'There is no pipeline "{name}".',
  "several-pipelines": "These assets come from {pipelines}. Run one pipeline at a time.",
  "solid-cannot-run-alone": "{name} cannot run alone. {cause}",
  "unknown-writer": 'No solid is known to write "{asset}". Run its pipeline.',
  "mode-needed": "Name a mode of {pipeline}: {modes}.",
  "unknown-mode": '{pipeline} has no mode "{name}".',
  "unknown-preset": '{pipeline} has no preset "{name}".',
  "preset-has-other-mode": 'The preset "{name}" is for the mode "{own}", not "{mode}".',
  "preset-has-selection": 'The preset "{name}" has a solid selection of its own.',
  "partition-set-needed": "Name a partition set: {sets}.",
  "unknown-partition-set": '{pipeline} has no partition set "{name}".',
  "partition-in-no-set": 'There is no partition "{key}".',
  "no-partition-set": "A partition was given, but the pipeline has no partition set.",
  "pipeline-range": "A pipeline cannot take a range in one run. Start a backfill.",
  "partitions-need-pipeline":
    "In this version of Dagster, partitions belong to pipelines. Name a pipeline.",
  "nothing-outdated": "{plan}",
  "outdated-needs-assets": "Only assets can be outdated. Select assets, or launch this as it is.",
  "outdated-on-queue":
    "--outdated cannot be sent to a queue, since the machine that takes the run has its own code, data and history. Leave out --queue, or --outdated.",
  "outdated-unsupported":
    "Dagster {version} has no asset definitions, so it cannot run only what is outdated.",
  "checks-unsupported": "Dagster {version} has no asset checks.",
  "preview-unsupported":
    'Dagster {version} cannot load {asset} outside a run. To preview it, name its file in a metadata entry with the label "path".',
} as const;

const comparisons = {
  "no-comparison":
    "There is no such comparison. Materialize and compare to make one. It is kept for {hours} hours.",
  "compared-copy-gone":
    "The copies that were compared have been removed, by their age, their size or a wipe.",
  "no-room-to-compare": "The old values of this run's other assets fill the room for copies.",
  "edited-since-build":
    "{file} was edited after this was built. Loading the new value would run that edit.",
  "not-in-comparison": 'The last comparison has no asset "{asset}".',
  "unknown-key-column": '{asset} has no column "{column}" both before and after.',
} as const;

const revisions = {
  "git-missing": "Comparing with a revision needs git, which is not on PATH.",
  "git-failed": "git failed: {cause}",
  "no-repository": "{folder} is not in a git repository, so there is no revision to compare with.",
  "no-commits": "This branch has no commits yet, so there is nothing to compare with.",
  "no-main-branch":
    "This repository has no origin/HEAD, main or master. Name the revision to compare with.",
  "unknown-revision": 'This repository has no revision "{revision}".',
  "no-merge-base": "This branch has no commit in common with {revision}.",
  "shallow-clone":
    "This is a shallow clone, and it does not reach the commit at which this branch left {revision}. Fetch both branches with git fetch --unshallow, or in GitHub Actions check out with fetch-depth: 0.",
  "missing-objects":
    "The repository in {folder} lacks files of the commit {commit}, as a partial clone may. Fetch them, for example by running git diff {commit} there.",
  "nothing-to-compare": "No Dagster definitions were found in {folder}, now or at the merge base.",
} as const;

const wordings = {
  ...revisions,
  ...selections,
  ...partitions,
  ...backfills,
  ...corrections,
  ...runs,
  ...config,
  ...code,
  ...environment,
  ...states,
  ...previews,
  ...comparisons,
  ...automation,
  ...simulations,
  ...queues,
  ...pipelines,
};

export type RefusalCode = keyof typeof wordings;
export const refusalCodes = Object.keys(wordings) as RefusalCode[];

/** A list is worded with commas between its items. */
export type Fact = string | number | string[];

type NamesIn<Wording> = Wording extends `${string}{${infer Name}}${infer Rest}`
  ? Exclude<Name, ` ${string}`> | NamesIn<Rest>
  : never;

export type FactsOf<Code extends RefusalCode> = Record<NamesIn<(typeof wordings)[Code]>, Fact>;

export interface Refusal {
  kind: "refused";
  code: RefusalCode;
  facts: Record<string, Fact>;
  /** What a name that does not exist is most likely a slip for. */
  nearest?: string;
}

/** A name that was not found, and those that exist. */
export interface Slip {
  given: string;
  choices: string[];
}

export type RefusalDetails<Code extends RefusalCode> = keyof FactsOf<Code> extends never
  ? []
  : [facts: FactsOf<Code>, slip?: Slip];

export function refusalOf<Code extends RefusalCode>(
  code: Code,
  ...[facts, slip]: RefusalDetails<Code>
): Refusal {
  return { kind: "refused", code, facts: facts ?? {}, nearest: slip && likelyMeant(slip) };
}

export function likelyMeant({ given, choices }: Slip): string | undefined {
  // An asset is often named without the prefix of its key.
  return choices.find((choice) => choice.endsWith(`/${given}`)) ?? nearest(given, choices);
}

const placeholder = /\{(\w+)\}/g;

export function factNames(code: RefusalCode): string[] {
  return [...wordings[code].matchAll(placeholder)].map(([, name = ""]) => name);
}

export function describeRefusal({ code, facts, nearest: meant }: Refusal): string {
  const words = wordings[code].replace(placeholder, (_, name: string) =>
    [facts[name]].flat().join(", "),
  );
  return meant === undefined ? words : `${words} Did you mean ${meant}?`;
}
