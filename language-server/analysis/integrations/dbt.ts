/** dagster-dbt: `@dbt_assets`, `DbtProjectComponent`, and the helpers that look models up. */
import { ancestors, childPath, parentPath, resolvePath } from "../../../common/project/paths.ts";
import { pathFrom, type LibraryComponent } from "../components/loading.ts";
import { translationFromYaml } from "../components/specs.ts";
import { instigatorConstructor, makeAssetJob } from "../dagster/automation.ts";
import { definitionsOf } from "../dagster/definitions.ts";
import type { Assets } from "../dagster/model.ts";
import { decorator, withKeywords, type Decorate } from "../dagster/modelling.ts";
import { dataOf } from "../dbt/data.ts";
import { isBuilt, isSource, type DbtGraph, type DbtNode } from "../dbt/nodes.ts";
import { projectFile } from "../dbt/packages.ts";
import { readDbtGraph } from "../dbt/read.ts";
import { selectNodes } from "../dbt/select.ts";
import { storedGraph } from "../dbt/stored.ts";
import { invokeMethod } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { entryOf, given, itemsOf, namedEntries, stringOf } from "../evaluator/read.ts";
import { none, str, unknown, unknownFrom } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Unknown, Value } from "../evaluator/values.ts";
import { fillTemplates } from "../jinja/values.ts";
import { parseYaml } from "../python/data.ts";
import { absolute, readText } from "../python/files.ts";
import { dictFrom, objectWith, pathOf, unreadable, within, type Models } from "../python/models.ts";
import type { Place } from "../syntax/source.ts";
import {
  DbtTranslation,
  isAsset,
  nodeMethods,
  translatorHelpers,
  translatorMethods,
  type Translators,
} from "./dbt-translation.ts";
import { decoratorCall, optionOf, overrides, subsettable, translatorGap } from "./translators.ts";

type Option = (name: string, position?: number) => Value | undefined;

const projectOptions = ["profiles_dir", "profile", "target", "prepare_project_cli_args"];

/** A `DbtProject`, from its arguments. */
function newProject(run: Evaluator, option: Option, at: Place): Value | undefined {
  const written = pathOf(option("project_dir", 0));
  if (written === undefined) return undefined;
  const folder = absolute(run, written);
  const target = resolvePath(folder, pathOf(option("target_path")) ?? "target");
  const path = (text: string): Value => ({ kind: "path", path: text, at });
  return objectWith(
    {
      ...Object.fromEntries(projectOptions.map((name) => [name, option(name) ?? none(at)])),
      project_dir: path(folder),
      manifest_path: path(childPath(target, "manifest.json")),
      prepare_if_dev: () => none(at),
    },
    at,
  );
}

// The project that each `manifest_path` is from, for when only the path is handed on.
const projectsByManifest = new WeakMap<Value, Value>();

const dbtProject: Model = (run, call) => {
  const project = newProject(run, (name, position) => given(call, name, position), call.at);
  const manifest = project?.kind === "object" ? project.attributes.manifest_path : undefined;
  if (project && manifest) projectsByManifest.set(manifest, project);
  return project ?? call;
};

function graphOfProject(run: Evaluator, project: Value, manifest?: string): DbtGraph | Unknown {
  const option = (name: string): string | undefined =>
    project.kind === "object" ? pathOf(project.attributes[name]) : undefined;
  const [folder, profiles] = [option("project_dir"), option("profiles_dir")];
  const file = manifest ?? option("manifest_path");
  if (folder === undefined || file === undefined) return unknownFrom(project, project.at);
  const command =
    project.kind === "object" ? itemsOf(project.attributes.prepare_project_cli_args) : [];
  const flag = (name: string): Value | undefined =>
    command.find((_, index) => stringOf(command[index - 1]) === name);
  const written = flag("--vars");
  const vars = written?.kind === "str" ? parseYaml(run, written, "text") : written;
  const graph = readDbtGraph(run, {
    folder,
    manifest: file,
    profilesFolder: profiles && absolute(run, profiles),
    profile: stringOf(flag("--profile")) ?? option("profile"),
    target: stringOf(flag("--target") ?? flag("-t")) ?? option("target"),
    commandVars: vars && dataOf(vars),
  });
  return graph ?? graphOfManifest(run, file, project.at);
}

function graphOfManifest(run: Evaluator, file: string, at: Place): DbtGraph | Unknown {
  const text = run.doubting(unknownFrom(undefined, at), () => readText(run, file, at));
  if (text.kind !== "str")
    return unknown("neither the dbt project nor a manifest was found; `dbt parse` writes one", at);
  return storedGraph(text.at.source) ?? unknown("the dbt manifest does not parse", at);
}

/** The manifest only says where the project is. That lies above it, or is named where dbt is run. */
function graphOfDecorator(run: Evaluator, call: Call): DbtGraph | Unknown {
  const argument = given(call, "manifest") ?? call;
  const manifest = argument.kind === "unknown" ? (argument.maybe ?? argument) : argument;
  // A manifest that the code has parsed itself still tells which file it came from.
  const { file: origin } = manifest.at.source;
  const written = pathOf(manifest) ?? (origin.endsWith(".json") ? origin : undefined);
  const file = written === undefined ? undefined : absolute(run, written);
  const above = file === undefined ? [] : ancestors(parentPath(file)).slice(0, 3);
  for (const folder of above) run.unit.files.add(childPath(folder, projectFile));
  const folder = above.find((each) => run.program.sourceFiles.list(each)?.has(projectFile));
  const resource = cliResourceBehind(manifest);
  const project = [
    projectsByManifest.get(manifest),
    given(call, "project"),
    resource && given(resource, "project_dir"),
    resource && newProject(run, (name) => given(resource, name), call.at),
    folder === undefined
      ? undefined
      : newProject(
          run,
          (name) => (name === "project_dir" ? str(folder, call.at) : undefined),
          call.at,
        ),
  ].find((each) => each?.kind === "object");
  if (project) return graphOfProject(run, project, file);
  return file === undefined
    ? unknown("dbt makes the manifest when Dagster loads this", call.at)
    : graphOfManifest(run, file, call.at);
}

/** The start of a chain such as `DbtCliResource(…).cli(["parse"]).wait().target_path.joinpath(…)`. */
function cliResourceBehind(value: Value): Call | undefined {
  if (value.kind === "member") return cliResourceBehind(value.of);
  if (value.kind !== "call") return undefined;
  return value.name === "dagster_dbt.DbtCliResource" ? value : cliResourceBehind(value.callee);
}

function selected(graph: DbtGraph, option: Option, prefix = ""): Set<DbtNode> | undefined {
  const [select, exclude, selector] = ["select", "exclude", "selector"].map((name, index) => {
    const value = option(prefix + name, index + 1);
    return value ? stringOf(value) : "";
  });
  if (select === undefined || exclude === undefined || selector === undefined) return undefined;
  return selectNodes(graph, { select: select || "fqn:*", exclude, selector });
}

// By the call that made each definition, which its copies share.
const translations = new WeakMap<Call, { translation: DbtTranslation; nodes: DbtNode[] }>();

function assetsOf(
  run: Evaluator,
  call: Call,
  fn: FunctionValue | undefined,
  graph: DbtGraph | Unknown,
  using: Translators,
): Assets {
  if ("kind" in graph) return subsettable(run, call, fn, [graph]);
  const translation = new DbtTranslation(run, graph, using, call.at);
  const dbt = { graph, keys: translation.keys };
  const chosen = call.gap ? undefined : selected(graph, (name) => given(call, name));
  if (!chosen) {
    const gap = unknown("only dbt can work out this selection", call.at);
    return Object.assign(subsettable(run, call, fn, [gap]), { dbt });
  }
  const nodes = [...graph.nodes.values()].filter((node) => chosen.has(node) && isAsset(node));
  const assets = subsettable(run, call, fn, [...translation.specsOf(run, nodes), ...graph.gaps]);
  const checks = translation.checksOf(run, nodes, chosen, assets.call);
  if (Array.isArray(checks)) assets.checks = checks;
  else assets.gap ??= checks;
  translations.set(assets.call, { translation, nodes });
  return Object.assign(assets, { dbt });
}

const dbtAssets: Decorate = (run, call, fn) => {
  const translator = given(call, "dagster_dbt_translator");
  const gap = translatorGap(translator, "dagster_dbt.DagsterDbtTranslator");
  return assetsOf(run, call, fn, gap ?? graphOfDecorator(run, call), {
    translator,
    settings: optionOf(translator, "settings", 0),
    project: given(call, "project") ?? none(call.at),
  });
};

function buildFromState(run: Evaluator, call: Call): Value {
  const component = call.args[0]?.value ?? call;
  const { at } = component;
  const project = optionOf(component, "project") ?? unreadable(call);
  const graph = graphOfProject(run, project);
  const op = optionOf(component, "op");
  const options = Object.fromEntries(
    ["select", "exclude", "selector"].map((name) => [name, optionOf(component, name)]),
  );
  const name = entryOf(op, "name") ?? optionOf(op, "name");
  const usualName = op || "kind" in graph ? undefined : str(graph.name, at);
  const made = decoratorCall(
    run,
    "dagster_dbt.dbt_assets",
    { ...options, name: name ?? usualName },
    at,
  );
  const settings = optionOf(component, "translation_settings");
  return definitionsOf(made, [
    assetsOf(run, made, undefined, graph, { component, settings, project }),
  ]);
}

export const dbtComponent: LibraryComponent = {
  resolve(run, attributes, loading) {
    const filled = (name: string): Value | undefined => {
      const written = entryOf(attributes, name);
      return written && fillTemplates(run, written, loading);
    };
    const written = filled("project");
    const named = written?.kind === "dict" ? entryOf(written, "project_dir") : written;
    const folder =
      named && named.kind !== "object"
        ? pathFrom(run, named, loading, { what: "dbt project", marker: projectFile })
        : undefined;
    const option: Option = (name) => (name === "project_dir" ? folder : entryOf(written, name));
    const project =
      newProject(run, option, loading.at) ??
      folder ??
      named ??
      unknown("its dbt project is not in this repository", loading.at);
    const plain = ["select", "exclude", "selector", "op", "translation_settings"];
    return {
      ...Object.fromEntries(plain.map((name) => [name, filled(name)])),
      project,
      dbt_project: project,
      translation: translationFromYaml(entryOf(attributes, "translation"), loading, (_, node) => ({
        node,
      })),
    };
  },
  methods: {
    ...nodeMethods,
    build_defs_from_state: buildFromState,
    build_defs(run, call) {
      const [self, context = call] = call.args.map(({ value }) => value);
      const state = unknown("Dagster decides where the component's state is", call.at);
      return overrides(self, "build_defs_from_state")
        ? invokeMethod(run, self, "build_defs_from_state", [context, state], call.at)
        : buildFromState(run, call);
    },
  },
  unfollowed: ["translator", "_base_translator", "_project_manager", "write_state_to_path"],
};

/** A helper whose first argument is a list of one `@dbt_assets` definition. */
const onDefinition =
  (
    compute: (
      run: Evaluator,
      call: Call,
      translation: DbtTranslation,
      nodes: DbtNode[],
    ) => Value | undefined,
  ): Model =>
  (run, call) => {
    const [assets] = itemsOf(given(call, "dbt_assets", 0));
    const found = assets?.kind === "assets" ? translations.get(assets.call) : undefined;
    return (
      (found && compute(run, call, found.translation, found.nodes)) ??
      unknown("only dbt can work out which models are meant", call.at)
    );
  };

/** Each key is tied to the text that names it, so that one can go from there to the model. */
function keysOf(
  run: Evaluator,
  translation: DbtTranslation,
  nodes: DbtNode[],
  name: Value,
): Value[] {
  return translation.specsOf(run, nodes).map((spec) => {
    if (spec.kind !== "spec") return spec;
    const key = { ...spec.key, at: name.at, token: name.at };
    run.unit.keys.push(key);
    return key;
  });
}

const tableKeys = onDefinition((run, call, translation) => {
  const name = given(call, "source_name", 1) ?? call;
  const tables = [...translation.graph.nodes.values()].filter(
    (node) => isSource(node) && node.properties.source_name === stringOf(name),
  );
  const keys = keysOf(run, translation, tables, name);
  const outputs = tables.map(({ properties }) => properties.unique_id.replace(/[.-]/g, "_"));
  return keys.length > 0
    ? dictFrom(
        run,
        keys.map((key, index) => [outputs[index] ?? "", key]),
        call.at,
      )
    : undefined;
});

const dbtSelection = onDefinition((run, call, translation, nodes) => {
  const chosen = selected(
    translation.graph,
    (name, position) => given(call, name, position),
    "dbt_",
  );
  if (!chosen || call.gap || translation.graph.gaps.length > 0) return undefined;
  const specs = translation.specsOf(
    run,
    nodes.filter((node) => chosen.has(node)),
  );
  const keys = specs.flatMap((spec) => (spec.kind === "spec" ? spec.key : []));
  return keys.length < specs.length
    ? undefined
    : { kind: "selection", query: { is: "keys", keys, mayMiss: true }, at: call.at };
});

const dbtSchedule: Model = (run, written) => {
  const named = withKeywords(written, [
    "dbt_assets",
    "job_name",
    "cron_schedule",
    "dbt_select",
    "dbt_exclude",
  ]);
  const args = named.args.map((each) =>
    each.name === "schedule_name" ? { ...each, name: "name" } : each,
  );
  const call = { ...named, args };
  const job = makeAssetJob(run, {
    ...call,
    name: "dagster.define_asset_job",
    args: [given(call, "job_name") ?? call, dbtSelection(run, call)].map((value) => ({
      value,
      at: value.at,
    })),
  });
  return instigatorConstructor({ kind: "schedule" })(run, {
    ...call,
    args: [...call.args, { name: "job", value: job, at: call.at }],
  });
};

export const dbt: Models = within("dagster_dbt", {
  dbt_assets: decorator(dbtAssets),
  DbtProject: dbtProject,
  ...within("DagsterDbtTranslator", translatorMethods),
  ...translatorHelpers,
  build_dbt_asset_selection: dbtSelection,
  build_schedule_from_dbt_selection: dbtSchedule,
  get_asset_keys_by_output_name_for_source: tableKeys,
  get_asset_key_for_source(run, call) {
    const [only, other] = namedEntries(tableKeys(run, call));
    return only && !other ? only.value : unreadable(call);
  },
  get_asset_key_for_model: onDefinition((run, call, translation) => {
    const name = given(call, "model_name", 1) ?? call;
    const node = [...translation.graph.nodes.values()].find(
      (each) => isBuilt(each) && each.properties.name === stringOf(name),
    );
    return node && keysOf(run, translation, [node], name)[0];
  }),
});
