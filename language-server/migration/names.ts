/** What became of the names that Dagster 0.11 and 0.12 exported. */

/** The same thing under a new name. */
export const renamed = new Map([
  ["EventMetadata", "MetadataValue"],
  ["PipelineRun", "DagsterRun"],
  ["PipelineRunStatus", "DagsterRunStatus"],
  ["RootInputManager", "InputManager"],
  ["RootInputManagerDefinition", "InputManagerDefinition"],
  ["ScheduleExecutionContext", "ScheduleEvaluationContext"],
  ["SensorExecutionContext", "SensorEvaluationContext"],
  ["SolidExecutionContext", "OpExecutionContext"],
  ["root_input_manager", "input_manager"],
]);

const successors: [names: string, advice: string][] = [
  ["solid lambda_solid SolidDefinition", "Use `op`."],
  ["composite_solid CompositeSolidDefinition", "Use `graph`."],
  ["pipeline PipelineDefinition", "Use `job`."],
  ["SolidInvocation", "Use `NodeInvocation`."],
  ["InputDefinition", "Use `In`, in a dict from each input's name."],
  ["OutputDefinition MultiOut", "Use `Out`, in a dict from each output's name."],
  ["DynamicOutputDefinition", "Use `DynamicOut`, in a dict from each output's name."],
  [
    "ModeDefinition default_executors",
    "Make a job for each mode, with its resources and executor.",
  ],
  ["PresetDefinition", "Make a job for each preset, with its config."],
  [
    "PartitionSetDefinition date_partition_range",
    "Give the job a partitioned config, such as `static_partitioned_config`.",
  ],
  [
    `hourly_schedule daily_schedule weekly_schedule monthly_schedule PartitionScheduleDefinition
     schedule_from_partitions create_offset_partition_selector identity_partition_selector`,
    "Give the job a partitioned config, and use `build_schedule_from_partitioned_job`.",
  ],
  [
    `execute_pipeline execute_pipeline_iterator PipelineExecutionResult SolidExecutionResult
     CompositeSolidExecutionResult execute_solid_within_pipeline execute_solids_within_pipeline`,
    "Use the job's `execute_in_process`, whose result has other methods.",
  ],
  [
    "reexecute_pipeline reexecute_pipeline_iterator",
    "Use `execute_job` with `reexecution_options`.",
  ],
  ["execute_solid build_solid_context", "Call the op itself, with `build_op_context`."],
  [
    `EventMetadataEntry TextMetadataEntryData UrlMetadataEntryData PathMetadataEntryData
     JsonMetadataEntryData MarkdownMetadataEntryData PythonArtifactMetadataEntryData
     FloatMetadataEntryData IntMetadataEntryData`,
    "Use a dict of `MetadataValue`s, and in an IO manager `context.add_output_metadata`.",
  ],
  ["Materialization", "Use `AssetMaterialization`."],
  [
    `intermediate_storage IntermediateStorageDefinition InitIntermediateStorageContext
     fs_intermediate_storage mem_intermediate_storage default_intermediate_storage_defs
     build_intermediate_storage_from_object_store io_manager_from_intermediate_storage
     SerializationStrategy dagster_type_materializer DagsterTypeMaterializer`,
    "Use an IO manager.",
  ],
  ["pipeline_failure_sensor PipelineFailureSensorContext", "Use `run_failure_sensor`."],
  ["MEMOIZED_RUN_TAG MemoizableIOManager VersionStrategy", "Use assets with code versions."],
  ["ExperimentalWarning", "Use `BetaWarning` or `PreviewWarning`."],
  ["check seven", "It was never meant for use outside Dagster."],
  ...[...renamed].map(([old, name]): [string, string] => [old, `Use \`${name}\`.`]),
];

/** Every name that is gone, with what to do in its place. */
export const removed = new Map(
  successors.flatMap(([names, advice]) =>
    names.split(/\s+/).map((name) => [name, advice] as const),
  ),
);

/** Names that people took from Dagster's inner modules, which are gone, and that `dagster` exports. */
export const exported = new Set(
  `AssetKey AssetMaterialization DagsterEvent DagsterEventType DagsterInstance DagsterType
   DynamicOutput Field IOManager Nothing Output Partition RetryPolicy RunRequest SkipReason
   config_from_files configured file_relative_path fs_io_manager graph io_manager mem_io_manager op
   repository resource`.split(/\s+/),
);

/** Attributes of contexts. */
export const renamedAttributes = new Map([
  ["solid", "op"],
  ["solid_config", "op_config"],
  ["solid_def", "op_def"],
  ["solid_handle", "op_handle"],
  ["solid_exception", "op_exception"],
  ["solid_output_values", "op_output_values"],
  ["pipeline_def", "job_def"],
  ["pipeline_name", "job_name"],
  ["pipeline_run", "run"],
]);

/** Attributes of a context, or of what it leads to, that have no direct successor. */
export const removedAttributes = new Set(
  `mode_def mode file_manager step solids solid_selection solids_to_execute
   pipeline_def_for_backwards_compat environment_config resolved_run_config`.split(/\s+/),
);

export const lineageAdvice =
  "Lineage now comes from asset definitions, so this would record nothing. Use `@asset`, or log an `AssetMaterialization`.";

/** Arguments that are gone from callables that remain. */
export const removedArguments = new Map([
  ["DagsterType", ["materializer", "serialization_strategy", "auto_plugins"]],
  ["PythonObjectDagsterType", ["materializer", "serialization_strategy", "auto_plugins"]],
  ["usable_as_dagster_type", ["materializer", "serialization_strategy", "auto_plugins"]],
  ["build_hook_context", ["mode_def", "solid"]],
  ["build_input_context", ["solid_def"]],
  ["build_output_context", ["solid_def"]],
  ["run_status_sensor", ["pipeline_run_status", "pipeline_selection"]],
  ["validate_run_config", ["mode", "pipeline_def"]],
]);
