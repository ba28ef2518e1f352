/**
 * What a `defs.yaml` may hold, and the attributes of Dagster's common components, for before any load.
 * A test compares these with the schemas of the installed Dagster.
 */
import { anyType, type ConfigField, type ConfigType } from "../../../common/model/config/schema.ts";
import { scalar, shape } from "../config/fields.ts";

/** The release that these are from. Another may have other attributes. */
export const knownRelease = "1.13";

/** Dagster takes a string for nearly every attribute, since that may be a template. */
export const orText = (otherwise: ConfigType): ConfigType => ({
  kind: "scalar-or",
  scalar: "string",
  otherwise,
});

export const nullable = (of: ConfigType): ConfigType => ({ kind: "nullable", of });
export const listOf = (of: ConfigType): ConfigType => ({ kind: "list", of });
export const oneOf = (...values: string[]): ConfigType => ({ kind: "enum", name: "", values });
export const mapping = shape([], true);

const text = scalar("string");
const maybeText = nullable(text);
const flag = orText(scalar("bool"));
const whole = scalar("int");
const texts = orText(listOf(text));

/** A name that ends in `!` is required. */
function fields(
  entries: Record<string, ConfigType | [ConfigType, description: string]>,
  open = false,
): ConfigType {
  const listed = Object.entries(entries).map(([name, entry]): ConfigField => {
    const [type, description] = Array.isArray(entry) ? entry : [entry];
    return { name: name.replace("!", ""), type, required: name.endsWith("!"), description };
  });
  return shape(listed, open);
}

const partitions = fields({
  type: oneOf("hourly", "daily", "weekly", "time_window", "static"),
  start_date: text,
  end_date: maybeText,
  timezone: maybeText,
  minute_offset: whole,
  hour_offset: whole,
  day_offset: whole,
  fmt: text,
  cron_schedule: text,
  partition_keys: listOf(text),
});

const backfillPolicy = fields({
  type: oneOf("single_run", "multi_run"),
  max_partitions_per_run: whole,
});

const assetAttributes = {
  deps: nullable(texts),
  description: maybeText,
  metadata: orText(mapping),
  group_name: maybeText,
  skippable: nullable(flag),
  code_version: maybeText,
  owners: nullable(texts),
  tags: orText(mapping),
  kinds: texts,
  automation_condition: maybeText,
  partitions_def: partitions,
  freshness_policy: maybeText,
};

export const assetSpec = fields({ "key!": text, ...assetAttributes });

export const checkSpec = fields({
  "name!": text,
  "asset!": text,
  additional_deps: nullable(texts),
  description: maybeText,
  blocking: flag,
  metadata: nullable(orText(mapping)),
  automation_condition: maybeText,
});

const translation = (subject: string): [ConfigType, string] => [
  nullable(fields({ key: maybeText, key_prefix: nullable(texts), ...assetAttributes })),
  `Changes each asset. Its templates may use \`spec\` and ${subject}.`,
];

const opAttributes = {
  name: maybeText,
  tags: nullable(orText(mapping)),
  description: maybeText,
  pool: maybeText,
  backfill_policy: backfillPolicy,
};
const op = nullable(fields(opAttributes));

const executable = { assets: nullable(listOf(assetSpec)), checks: nullable(listOf(checkSpec)) };

const script = fields({
  ...executable,
  "execution!": fields({
    ...opAttributes,
    type: orText(oneOf("script")),
    "path!": text,
    args: nullable(texts),
  }),
});

const dbtProject = fields({
  project_dir: text,
  target_path: maybeText,
  profiles_dir: maybeText,
  profile: maybeText,
  target: maybeText,
  packaged_project_dir: maybeText,
  state_path: maybeText,
  prepare_project_cli_args: nullable(texts),
  repo_url: text,
  repo_relative_path: text,
  token: maybeText,
});

const dbtSettings = fields({
  enable_asset_checks: flag,
  enable_duplicate_source_asset_keys: flag,
  enable_code_references: flag,
  enable_dbt_selection_by_name: flag,
  enable_source_tests_as_checks: flag,
  enable_source_metadata: flag,
  enable_dbt_views_as_virtual_assets: flag,
});

export const knownSchemas = new Map<string, ConfigType>(
  Object.entries({
    "dagster.DefsFolderComponent": fields({}),
    "dagster.DefinitionsComponent": fields({ "path!": maybeText }),
    "dagster.PythonScriptComponent": script,
    "dagster.UvRunComponent": script,
    "dagster.FunctionComponent": fields({
      ...executable,
      "execution!": fields({ ...opAttributes, type: orText(oneOf("function")), "fn!": text }),
    }),
    "dagster.TemplatedSqlComponent": fields({
      ...executable,
      "connection!": text,
      execution: op,
      "sql_template!": orText(fields({ "path!": text }, true)),
      sql_template_vars: nullable(orText(mapping)),
    }),
    "dagster_dbt.DbtProjectComponent": fields({
      "project!": [orText(dbtProject), "The folder that holds `dbt_project.yml`, from this one."],
      select: [text, "Which models become assets, in dbt's syntax."],
      exclude: [text, "Which of those are left out."],
      selector: [text, "A name from `selectors.yml`, in place of `select`."],
      translation: translation("`node`"),
      translation_settings: nullable(dbtSettings),
      cli_args: [orText(listOf(orText(mapping))), "The dbt command that a run gives."],
      include_metadata: orText(listOf(oneOf("column_metadata", "row_count", "insights"))),
      op,
      prepare_if_dev: flag,
    }),
    "dagster_dlt.DltLoadCollectionComponent": fields({
      "loads!": listOf(
        fields({
          "source!": [text, "The variable that holds a dlt source, such as `.loads.orders`."],
          "pipeline!": [text, "The variable that holds a dlt pipeline."],
          translation: translation("`resource` and `pipeline`"),
          partitions_def: partitions,
          backfill_policy: backfillPolicy,
        }),
      ),
    }),
    "dagster_sling.SlingReplicationCollectionComponent": fields({
      connections: orText({
        kind: "map",
        key: "string",
        of: fields({ "type!": text, connection_string: maybeText }, true),
      }),
      replications: listOf(
        fields({
          "path!": [text, "A replication file, from this folder."],
          op,
          translation: translation("`stream_definition`"),
          include_metadata: orText(listOf(oneOf("column_metadata", "row_count"))),
        }),
      ),
      sling: anyType,
    }),
  }),
);

const postProcessor = fields({
  target: [text, "Which assets it changes, as a selection. All, if left out."],
  operation: orText(oneOf("merge", "replace")),
  "attributes!": fields(assetAttributes),
});

/** With no schema for the attributes, they may be any. */
export function documentSchema(attributes: ConfigType | undefined): ConfigType {
  const needsAttributes =
    attributes?.kind === "shape" && attributes.fields.some(({ required }) => required);
  return fields({
    "type!": [text, "The component's class, by its dotted name."],
    [needsAttributes ? "attributes!" : "attributes"]: [
      attributes && needsAttributes ? attributes : nullable(attributes ?? mapping),
      "What the component is made from.",
    ],
    template_vars_module: [
      maybeText,
      "A module whose `@template_var` functions templates may use.",
    ],
    requirements: nullable(fields({ env: nullable(listOf(text)) }, true)),
    post_processing: [
      nullable(fields({ assets: nullable(listOf(postProcessor)) })),
      "Changes to the assets that the component makes.",
    ],
  });
}
