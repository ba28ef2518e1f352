/** Selections, as strings or lists, that Dagster cannot read. */
import { parseAssetQuery, plainKeys } from "../../../common/model/selection/parse.ts";
import { argumentOf, given, itemsOf } from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { finding, type Finding } from "../core/finding.ts";

export function malformedSelections(call: Call): Finding[] {
  const selections = selectionsGiven(call);
  const ofTexts = selections
    .flatMap((selection) => [selection, ...itemsOf(selection)])
    .flatMap((text) => {
      const fault = text?.kind === "str" ? selectionFault(text.value) : undefined;
      return text && fault ? finding("malformed-selection", text.at, fault) : [];
    });
  return [...ofTexts, ...(call.name === "dagster.define_asset_job" ? mixedList(call) : [])];
}

function mixedList(call: Call): Finding[] {
  const argument = argumentOf(call, "selection", 1);
  const kinds = new Set(itemsOf(argument?.value).map(({ kind }) => kind));
  const forms = [kinds.has("str"), kinds.has("key"), kinds.has("assets") || kinds.has("spec")];
  if (!argument || forms.filter(Boolean).length < 2) return [];
  const message =
    "A list here holds only strings, only keys or only assets. To mix them, pass them to `AssetSelection.assets`.";
  return [finding("malformed-selection", argument.at, message)];
}

function selectionsGiven(call: Call): (Value | undefined)[] {
  switch (call.name) {
    case "dagster.define_asset_job":
      return [given(call, "selection", 1)];
    case "dagster.AssetSelection.from_string":
      return [given(call, "string", 0)];
    case "dagster.materialize":
      return [given(call, "selection")];
    case "dagster.sensor":
    case "dagster.SensorDefinition":
    case "dagster.schedule":
    case "dagster.ScheduleDefinition":
    case "dagster.AutomationConditionSensorDefinition":
      return [given(call, "asset_selection"), given(call, "target")];
    default:
      return [];
  }
}

// What Dagster's grammar refuses may still be taken as one name with marks, or as one tag.
const olderSyntax = /^\s*\*?\+*[^\s:,()+*]+\+*\*?\s*$|^tag:/;
// Releases of Dagster keep adding filters, so only text with the usual ones is judged.
const otherFilter = /(?<![\w"])(?!(key|group|kind|owner|tag)\s*:)\w+\s*:/;

function selectionFault(text: string): string | undefined {
  if (olderSyntax.test(text) || otherFilter.test(text.replace(/"[^"]*"/g, '""'))) return undefined;
  const query = parseAssetQuery(text, plainKeys);
  if (query.is !== "unknown") return undefined;
  return `Dagster cannot read the selection \`${text}\`. Write one name, or join terms such as \`key:orders\` and \`group:raw\` with \`and\` or \`or\`.`;
}
