/** The types that Dagster holds its arguments to. It leaves many unchecked, and those are not here. */

export interface Wanted {
  /** For a message: "a list of assets". */
  what: string;
  /** As `classOf` names them. */
  classes: string[];
  /** For the items of a list, or the values of a dict. */
  items?: Wanted;
  /** Whether it refuses `None` as an item, which is what a factory with no `return` gives. */
  refusesNone?: boolean;
}

function one(what: string, classes: string): Wanted {
  return { what, classes: classes.split(" ") };
}

function named(name: string): Wanted {
  return one(`${/^[AEIOU]/.test(name) ? "an" : "a"} \`${name}\``, name);
}

function many(what: string, classes: string, items?: Wanted): Wanted {
  return { ...one(what, classes), items };
}

const text = one("a string", "str");
const dict = one("a dict", "dict");
const whole = one("a whole number", "int bool");
const partitions = one("a partitions definition", "PartitionsDefinition");
const key = many("an asset's key", "str list tuple AssetKey", text);
const prefix = many("a string, or a list of them", "str list tuple", text);
// The decorators take whatever they can iterate over.
const spreadPrefix = many(prefix.what, "str list tuple set dict BackfillPolicy", text);
const owners = many("a list of strings", "list tuple", text);
const resourceKeys = many("a set of strings", "set", text);
const condition = named("AutomationCondition");
const retries = named("RetryPolicy");
const backfills = named("BackfillPolicy");
const assetIns = many("a dict of `AssetIn`s", "dict", named("AssetIn"));
const assetOuts = many("a dict of `AssetOut`s", "dict", named("AssetOut"));
const checkSpecs = many("a list of `AssetCheckSpec`s", "list tuple set", named("AssetCheckSpec"));
const scheduleStatus = named("DefaultScheduleStatus");
const sensorStatus = named("DefaultSensorStatus");

const assetLike = "str list AssetKey AssetSpec AssetsDefinition";
const oneAsset = one("one asset, or its key", `${assetLike} tuple`);
// Dagster 1.9 iterates over one `AssetKey`, and takes the result for a key.
const deps = many(
  "a list of assets or keys",
  "list tuple set dict str AssetKey",
  one("an asset or a key", `${assetLike} multi-asset AssetDep tuple`),
);
const selection = many(
  "an `AssetSelection`, a string or a list",
  "AssetSelection str list tuple",
  one("an asset, a key or a string", "str AssetKey AssetSpec AssetsDefinition multi-asset"),
);
const jobClasses = "JobDefinition UnresolvedAssetJobDefinition";
const job = one("a job", `${jobClasses} GraphDefinition`);
// Dagster treats `job` as it does `target`.
const target = many(
  "a job",
  `${jobClasses} GraphDefinition AssetSelection AssetsDefinition multi-asset str list tuple`,
  selection.items,
);

function members(plural: string, singular: string, classes: string): Wanted {
  const item = { ...one(singular, classes), refusesNone: true };
  return many(`a list of ${plural}`, "list tuple set dict", item);
}

const callables = `function uncalled AssetsDefinition multi-asset OpDefinition GraphDefinition JobDefinition ScheduleDefinition SensorDefinition`;
const describesAsset = { group_name: text, description: text, tags: dict, metadata: dict, owners };
const timeWindows = { start_date: one("a string or a `datetime`", "str datetime") };
const schedule = { default_status: scheduleStatus, job: target, description: text };
const sensor = { default_status: sensorStatus, minimum_interval_seconds: whole, name: text };
const launchingSensor = {
  ...sensor,
  job: target,
  jobs: many("a list of jobs", "list tuple set dict", { ...target, what: job.what }),
};

const byCallable: Record<string, Record<string, Wanted>> = {
  asset: {
    ...describesAsset,
    name: text,
    key,
    key_prefix: spreadPrefix,
    deps,
    ins: assetIns,
    code_version: text,
    io_manager_key: text,
    required_resource_keys: resourceKeys,
    partitions_def: partitions,
    automation_condition: condition,
    retry_policy: retries,
    backfill_policy: backfills,
    check_specs: checkSpecs,
    op_tags: dict,
  },
  graph_asset: { key, key_prefix: spreadPrefix, ins: assetIns, partitions_def: partitions },
  multi_asset: {
    specs: many("a list of `AssetSpec`s", "list tuple", named("AssetSpec")),
    outs: assetOuts,
    ins: assetIns,
    group_name: text,
    required_resource_keys: resourceKeys,
    partitions_def: partitions,
    retry_policy: retries,
    backfill_policy: backfills,
    check_specs: checkSpecs,
  },
  asset_check: { asset: oneAsset, additional_deps: deps, additional_ins: assetIns },
  op: { ins: many("a dict of `In`s", "dict", named("In")), retry_policy: retries, tags: dict },
  AssetKey: { path: prefix },
  AssetSpec: {
    ...describesAsset,
    key,
    deps,
    code_version: text,
    partitions_def: partitions,
    automation_condition: condition,
  },
  AssetIn: { key, key_prefix: prefix },
  AssetDep: { asset: oneAsset },
  AssetCheckSpec: { name: text, asset: oneAsset },
  RetryPolicy: { max_retries: whole, delay: one("a number of seconds", "int float bool") },

  StaticPartitionsDefinition: { partition_keys: one("a list of strings", "list tuple str") },
  DynamicPartitionsDefinition: {
    partition_fn: one("a function (a name is given as `name=`)", callables),
  },
  MultiPartitionsDefinition: {
    partitions_defs: many("a dict of partitions definitions", "dict", partitions),
  },
  HourlyPartitionsDefinition: timeWindows,
  DailyPartitionsDefinition: timeWindows,
  WeeklyPartitionsDefinition: timeWindows,
  MonthlyPartitionsDefinition: timeWindows,

  define_asset_job: { name: text, selection },
  "AssetSelection.groups": { group: one("a name, with each further one an argument", "str") },
  schedule,
  ScheduleDefinition: schedule,
  build_schedule_from_partitioned_job: { default_status: scheduleStatus },
  sensor: launchingSensor,
  asset_sensor: { ...launchingSensor, asset_key: named("AssetKey") },
  multi_asset_sensor: {
    ...launchingSensor,
    monitored_assets: many(
      "an `AssetSelection`, or a list of `AssetKey`s",
      "AssetSelection list tuple",
      named("AssetKey"),
    ),
  },
  run_status_sensor: sensor,
  run_failure_sensor: { default_status: sensorStatus, minimum_interval_seconds: whole },

  Definitions: {
    assets: members("assets", "an asset", "AssetsDefinition multi-asset AssetSpec"),
    asset_checks: members("checks", "a check", "AssetsDefinition multi-asset AssetSpec"),
    jobs: members("jobs", job.what, jobClasses),
    schedules: members("schedules", "a schedule", "ScheduleDefinition"),
    sensors: members("sensors", "a sensor", "SensorDefinition"),
    resources: dict,
  },
  "Definitions.merge": { first: one("a `Definitions`, with `*` before a list", "Definitions") },
};

export const wantedTypes: ReadonlyMap<string, Record<string, Wanted | undefined>> = new Map(
  Object.entries(byCallable).map(([name, wanted]) => [`dagster.${name}`, wanted]),
);

/** The leading parameters that may be given by position. */
export const byPosition: Record<string, string[] | undefined> = {
  "dagster.AssetKey": ["path"],
  "dagster.AssetSpec": ["key"],
  "dagster.AssetIn": ["key"],
  "dagster.AssetDep": ["asset"],
  "dagster.AssetCheckSpec": ["name"],
  "dagster.RetryPolicy": ["max_retries", "delay"],
  "dagster.StaticPartitionsDefinition": ["partition_keys"],
  "dagster.DynamicPartitionsDefinition": ["partition_fn"],
  "dagster.MultiPartitionsDefinition": ["partitions_defs"],
  "dagster.HourlyPartitionsDefinition": ["start_date"],
  "dagster.DailyPartitionsDefinition": ["start_date"],
  "dagster.WeeklyPartitionsDefinition": ["start_date"],
  "dagster.MonthlyPartitionsDefinition": ["start_date"],
  "dagster.define_asset_job": ["name", "selection"],
  "dagster.AssetSelection.groups": ["group"],
  "dagster.asset_sensor": ["asset_key"],
  "dagster.multi_asset_sensor": ["monitored_assets"],
  "dagster.Definitions": ["assets", "schedules", "sensors", "jobs"],
  "dagster.Definitions.merge": ["first"],
};
