/** Every rule, named for the mistake that it finds. Each has a page in docs/rules. */

export const severities = ["error", "warning", "info"] as const;
export type Severity = (typeof severities)[number];

interface Rule {
  /** An error is something that Dagster refuses or fails on. A warning is accepted, and misleads. */
  severity: Severity;
  summary: string;
}

const error = (summary: string): Rule => ({ severity: "error", summary });
const warning = (summary: string): Rule => ({ severity: "warning", summary });

export const rules = {
  "unknown-config-field": error("Config sets a key that its schema does not have."),
  "missing-config-field": error("Config leaves out a required field."),
  "invalid-config-value": error("A config value has the wrong type or shape."),
  "broken-config-constraint": error("A config value is outside its field's Pydantic limits."),
  "ignored-config-argument": warning("A constructor is given a keyword that it silently drops."),
  "invalid-config-schema": error("A field has a type or a default that Dagster cannot use."),
  "misnamed-config-parameter": error("The name `config` is on the wrong parameter."),
  "postponed-annotation": error("An annotation that Dagster reads is only a string."),

  "invalid-yaml": error("Run config, a `defs.yaml` or a file of dbt cannot be read as YAML."),
  "misread-yaml-number": warning("YAML reads a number in base 8 or base 60."),
  "repeated-yaml-key": warning("A key is set twice in one mapping."),
  "unknown-job": error("A comment, a schedule or a run request names an unknown job."),

  "unresolved-asset-input": error("An asset's input matches no asset, or more than one."),
  "near-miss-dependency": warning("A dependency is almost, but not quite, an asset's key."),
  "dependency-cycle": error("Assets depend on each other, or one depends on itself."),
  "unknown-selected-asset": error("A job selects an asset that does not exist."),
  "unknown-selected-group": warning("A job selects a group that no asset is in."),
  "malformed-selection": error("A selection string cannot be parsed, or a list mixes its forms."),
  "split-multi-asset": error("A job selects only some of the assets and checks that run as one."),
  "duplicate-asset-key": error("Two assets have the same key."),
  "duplicate-check": error("Two checks of one asset have the same name."),
  "unknown-check": error("A result or a spec names a check that its function cannot have."),
  "duplicate-name": error("Two ops, jobs, schedules, sensors or resources share a name."),
  "shadowed-definition": warning("A definition is replaced by a later function of its name."),
  "invalid-name": error("A name is reserved, or has characters that Dagster refuses."),
  "invalid-owner": error("An owner is neither an email address nor a team."),
  "invalid-tag": error("An asset has a tag or a kind that Dagster refuses."),
  "invalid-argument": error("An argument is missing, misplaced or out of range."),
  "unknown-argument": error("A keyword is a misspelling of one that Dagster takes."),
  "wrong-argument-type": error("An argument, or an item of one, has a type that Dagster refuses."),
  "string-for-list": warning("A string stands where a list is meant, and is split into letters."),
  "exclusive-arguments": error("Two arguments are given, of which Dagster takes only one."),
  "conflicting-specs": error("A multi-asset or a loader contradicts one of its assets."),
  "several-definitions": error("A code location's module holds more than one `Definitions`."),

  "unknown-component": error(
    "A `defs.yaml` names a class, module or variable that does not exist.",
  ),
  "missing-path": error("A `defs.yaml` names a dbt project or a file that is not there."),
  "invalid-template": error("A template in a `defs.yaml` is not closed, or uses an unknown name."),
  "blank-template-variable": warning("A template prints a variable that is not defined."),
  "unknown-dbt-reference": error("A `ref` or `source` in a dbt model names an unknown table."),

  "missing-resource": error("A required resource is not provided."),
  "undeclared-resource": error("A body reads a resource that it does not require."),

  "invalid-op-argument": error(
    "An op in a job body is given a plain value, or an input that it lacks.",
  ),
  "unconnected-op-input": error("An op's input is fed by nothing, and config cannot supply it."),
  "misused-dynamic-output": error("`map` or `collect` is missing, or is in the wrong place."),
  "nested-fan-out": warning("A mapped graph fans out again, and its steps are skipped."),
  "wrong-context-type": error("`context` is annotated with a type that it cannot have there."),
  "mismatched-outputs": error("A body does not produce the outputs that it declares."),
  "unknown-result-node": error(
    "A run's result is asked for a node or an asset that it does not have.",
  ),

  "mixed-partitions": error("One job selects assets that are partitioned differently."),
  "invalid-partition-mapping": error("A dependency's partitions cannot be mapped to its asset's."),
  "partitions-into-plain-type": error(
    "An input gets a dict of partitions, but is not typed as one.",
  ),
  "missing-partition": error("A body reads a partition key that its run does not have."),
  "invalid-partition-key": error("A partition key is malformed, repeated or not in its set."),
  "single-key-in-range-run": warning("A body reads one partition key, but may be given a range."),
  "invalid-partition-date": error("A start or end date does not fit the partitions' format."),
  "coarse-partition-format": error("The format gives several time windows the same key."),

  "invalid-cron": error("A cron string is malformed."),
  "oversized-cron-step": warning("A cron step is larger than its field."),
  "unknown-time-zone": error("A time zone is not in the IANA database."),
  "invalid-partitioned-schedule": error("A partitioned schedule's arguments do not fit its job."),
  "invalid-run-request": error("A run request has no job, or selects what its job cannot run."),
  "overlapping-sensors": error("Two automation sensors target the same asset."),
  "constant-run-key": warning("A sensor gives every run the same key."),

  "missing-context-parameter": error("A solid has a config schema, and no `context` parameter."),
  "mismatched-inputs": error("Declared inputs do not match the function's parameters."),
  "unknown-mode": error("A preset names a mode that its pipeline does not have."),
  "removed-name": error("A name of Dagster 0.11 or 0.12 is gone from the installed version."),

  "invalid-rule-setting": warning("`[tool.daglens.rules]` has an unknown rule or severity."),
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof rules;

export function isRuleName(name: string): name is RuleName {
  return Object.hasOwn(rules, name);
}
