/** Solids become ops, and composite solids become graphs. */
import type { Expression } from "../analysis/syntax/tree.ts";
import { Arguments, listed, listToDict, type Argument } from "./arguments.ts";
import { HandWork } from "./draft.ts";
import { bracketed, indentAt, lostComments, reindented } from "./layout.ts";
import { lineageAdvice } from "./names.ts";
import type { Project } from "./project.ts";
import type { PythonFile } from "./python-file.ts";
import { checkParameters, checkReturns, checkRootManager, checkSpread } from "./solid-checks.ts";

const definitionParameters = ["name", "description", "input_defs", "output_defs", "config_schema"];
const parameters = {
  solid: [...definitionParameters, "required_resource_keys", "tags", "version", "retry_policy"],
  lambda_solid: ["name", "description", "input_defs", "output_def"],
  composite_solid: [
    "name",
    "input_defs",
    "output_defs",
    "description",
    "config_schema",
    "config_fn",
  ],
  input: ["name", "dagster_type", "description", "default_value", "root_manager_key", "metadata"],
  output: ["dagster_type", "name", "description", "is_required", "io_manager_key", "metadata"],
};
const newKeywords = { input_defs: "ins", output_defs: "out", output_def: "out" };
const lineage = { asset_key: lineageAdvice, asset_partitions: lineageAdvice };

export type SolidKind = "solid" | "lambda_solid" | "composite_solid";

/** `use` is the decorator, or a call of it. */
export function migrateSolid(
  project: Project,
  file: PythonFile,
  kind: SolidKind,
  use: Expression,
): void {
  const { draft } = file;
  const parent = file.parentOf(use);
  const definition =
    parent?.kind === "function" && parent.decorators.includes(use) ? parent : undefined;
  if (!definition && use.kind !== "call") return;

  draft.attempt(definition ?? use, () => {
    if (definition && kind !== "composite_solid")
      checkParameters(definition, kind === "lambda_solid");
    if (use.kind === "call") {
      const given = new Arguments(draft, use, parameters[kind]);
      given.spreads.forEach((spread) => checkSpread(project, file, spread));
      const port = kind === "composite_solid" ? graphPort : opPort;
      const { inputs, outputs } = migratePorts(file, given, port);
      for (const input of inputs) checkRootManager(project, input, definition);
      if (definition && kind !== "composite_solid") checkReturns(file, definition, outputs);
      // Outside a decorator, a first argument that is no string is the function itself.
      const first = definition || given.get("name")?.node.kind === "str" ? undefined : "name";
      const config = kind === "composite_solid" ? migrateConfigMapping(file, given) : {};
      given.rename({ ...newKeywords, ...config }, first);
    }
    const callee = use.kind === "call" ? use.callee : use;
    draft.replace(callee, file.spell(kind === "composite_solid" ? "graph" : "op"));
  });
}

/** Rewrites one input or output definition. */
type Port = (file: PythonFile, given: Arguments, name: "In" | "Out" | "DynamicOut") => void;

function migratePorts(
  file: PythonFile,
  solid: Arguments,
  port: Port,
): { inputs: Arguments[]; outputs: Arguments[] } {
  const { draft } = file;
  const ports = { inputs: [] as Arguments[], outputs: [] as Arguments[] };
  const rewrite = (item: Expression, isInput: boolean): string => {
    const kinds = isInput ? ["InputDefinition"] : ["OutputDefinition", "DynamicOutputDefinition"];
    if (!file.isCallOf(item, ...kinds)) {
      throw new HandWork(
        item,
        "This definition is made elsewhere, and its name is needed here as a key.",
      );
    }
    const given = new Arguments(draft, item, isInput ? parameters.input : parameters.output);
    given.forbidSpreads();
    given.forbid(lineage);
    const name = given.text("name") ?? '"result"';
    const output = file.calleeName(item) === "OutputDefinition" ? "Out" : "DynamicOut";
    port(file, given, isInput ? "In" : output);
    ports[isInput ? "inputs" : "outputs"].push(given);
    return name;
  };

  const [inputs, one, several] = ["input_defs", "output_def", "output_defs"].map((n) =>
    solid.get(n),
  );
  if (inputs) listToDict(draft, inputs, (item) => rewrite(item, true));
  if (one) {
    const name = rewrite(one.node, false);
    if (name !== '"result"') draft.replace(one.value, `{${name}: ${draft.current(one.value)}}`);
  }
  if (several && !unwrapOnlyOutput(file, several, (item) => rewrite(item, false))) {
    listToDict(draft, several, (item) => rewrite(item, false));
  }
  return ports;
}

/** A single output with no name needs no dict. */
function unwrapOnlyOutput(
  file: PythonFile,
  list: Argument,
  rewrite: (item: Expression) => void,
): boolean {
  const { draft } = file;
  const [only, another] = listed(list);
  if (only?.kind !== "call" || another) return false;
  const isNamed = new Arguments(draft, only, parameters.output).has("name");
  if (isNamed || lostComments(draft.original(list.value), draft.original(only)).length > 0)
    return false;
  rewrite(only);
  draft.replace(
    list.value,
    reindented(draft.current(only), indentAt(draft.text, list.value.start)),
  );
  return true;
}

const opPort: Port = (file, given, name) => {
  given.rename(
    {
      name: null,
      root_manager_key: given.get("root_manager_key") ? "input_manager_key" : null,
      asset_key: null,
      asset_partitions: null,
    },
    "dagster_type",
  );
  file.draft.replace(given.call.callee, file.spell(name));
};

/** A graph's inputs and outputs take their types from the ops inside. */
const graphPort: Port = (file, given, name) => {
  const reason = "A graph's input or output has only a description. Move this to the op inside.";
  const lost = ["default_value", "root_manager_key", "io_manager_key", "metadata"];
  given.forbid(Object.fromEntries(lost.map((parameter) => [parameter, reason])));
  const dropped = [...lost, "name", "dagster_type", "is_required", "asset_key", "asset_partitions"];
  given.rename(Object.fromEntries(dropped.map((parameter) => [parameter, null])));
  file.draft.replace(given.call.callee, file.spell(name === "In" ? "GraphIn" : "GraphOut"));
};

/** Returns the changes to the keywords. */
function migrateConfigMapping(file: PythonFile, given: Arguments): Record<string, string | null> {
  const mapping = given.get("config_fn");
  if (mapping) {
    const parts = [...given.moved("config_fn"), ...given.moved("config_schema")];
    const indent = indentAt(file.draft.text, mapping.whole.start);
    file.draft.replace(
      mapping.value,
      bracketed(`${file.spell("ConfigMapping")}(`, parts, ")", indent),
    );
  }
  return { config_fn: mapping ? "config" : null, config_schema: null };
}
