/** `metadata_entries=[EventMetadataEntry.int(3, "rows")]` becomes `metadata={"rows": ...}`. */
import type { CallNode, Expression, ExpressionOf } from "../analysis/syntax/tree.ts";
import { Arguments, listToDict } from "./arguments.ts";
import { HandWork } from "./draft.ts";
import type { PythonFile } from "./python-file.ts";

/** The parameters of each callable that took metadata entries. */
export const events = new Map([
  ["Output", ["value", "output_name", "metadata_entries"]],
  ["DynamicOutput", ["value", "mapping_key", "output_name", "metadata_entries"]],
  ["AssetMaterialization", ["asset_key", "description", "metadata_entries", "partition", "tags"]],
  ["ExpectationResult", ["success", "label", "description", "metadata_entries"]],
  ["Failure", ["description", "metadata_entries"]],
  ["TypeCheck", ["success", "description", "metadata_entries"]],
]);

/** For each kind of entry, the parameter for its value, and its method of `MetadataValue`. */
const kinds = new Map([
  ["text", ["text", "text"]],
  ["url", ["url", "url"]],
  ["path", ["path", "path"]],
  ["fspath", ["path", "path"]],
  ["json", ["data", "json"]],
  ["md", ["md_str", "md"]],
  ["python_artifact", ["python_artifact", "python_artifact"]],
  ["float", ["value", "float"]],
  ["int", ["value", "int"]],
  ["pipeline_run", ["run_id", "dagster_run"]],
  ["asset", ["asset_key", "asset"]],
]);

export function migrateMetadata(file: PythonFile, call: CallNode, parameters: string[]): void {
  const { draft } = file;
  const position = parameters.indexOf("metadata_entries");
  const isEntries = ({ name, value }: CallNode["args"][number], index: number): boolean =>
    name ? name.id === "metadata_entries" : index === position && value.kind === "list";
  if (!call.args.some(isEntries)) return;

  draft.attempt(call, () => {
    const given = new Arguments(draft, call, parameters);
    const entries = given.get("metadata_entries");
    if (entries) listToDict(draft, entries, (entry) => migrateEntry(file, entry));
    if (entries?.keyword) draft.replace(entries.keyword, "metadata");
    else given.rename({ metadata_entries: entries ? "metadata" : null }, parameters[0]);
  });
}

/** An IO manager yielded its metadata, and now gives it to the context. */
export function migrateYieldedEntry(file: PythonFile, node: ExpressionOf<"yield">): void {
  const { draft } = file;
  const [method] = file.functionsAround(node);
  const context = method?.name.id === "handle_output" && method.parameters[1]?.name.id;
  const entry = node.value;
  if (!context || node.from || entry?.kind !== "call" || entry.callee.kind !== "attribute") return;
  if (file.dagsterName(entry.callee.object) !== "EventMetadataEntry") return;
  draft.attempt(node, () => {
    const label = migrateEntry(file, entry);
    draft.replace(node, `${context}.add_output_metadata({${label}: ${draft.current(entry)}})`);
  });
}

/** Returns the text of its label. */
function migrateEntry(file: PythonFile, entry: Expression): string {
  const callee =
    entry.kind === "call" && entry.callee.kind === "attribute" ? entry.callee : undefined;
  const [value, method] = kinds.get(callee?.name.id ?? "") ?? [];
  if (
    entry.kind !== "call" ||
    !callee ||
    !value ||
    file.dagsterName(callee.object) !== "EventMetadataEntry"
  ) {
    throw new HandWork(
      entry,
      "This entry is made elsewhere, and its label is needed here as a key.",
    );
  }
  const given = new Arguments(file.draft, entry, [value, "label", "description"]);
  given.forbidSpreads();
  given.forbid({
    description: "Metadata no longer has a description. Remove it, or put it in the label.",
  });
  const label = given.text("label");
  if (!label) throw new HandWork(entry, "This entry needs a label.");
  given.rename(
    { label: null, description: null, [value]: method === "md" ? "data" : value },
    value,
  );
  file.draft.replace(callee, `${file.spell("MetadataValue")}.${method ?? ""}`);
  return label;
}
