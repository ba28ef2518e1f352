/** All that the evaluator knows of code outside the project: Python's library, and Dagster's. */
import { dagsterBehaviours, dagsterCallables } from "./dagster/table.ts";
import type { Library } from "./evaluator/evaluator.ts";
import { dagsterFallback, integrations } from "./integrations/table.ts";
import { builtins } from "./python/builtins.ts";
import { collections } from "./python/collections.ts";
import { data, mergedYamlFiles } from "./python/data.ts";
import { environment } from "./python/environment.ts";
import { files, pathBehaviour } from "./python/files.ts";
import { hashes } from "./python/hashes.ts";
import { iteration } from "./python/iteration.ts";
import { modules, systemConstants } from "./python/modules.ts";
import { objects } from "./python/objects.ts";
import { patterns } from "./python/patterns.ts";
import { strings } from "./python/strings.ts";
import { solidsCallables } from "./solids/table.ts";

const python = [
  builtins,
  iteration,
  collections,
  strings,
  patterns,
  files,
  data,
  hashes,
  environment,
  modules,
  objects,
];

// These packages export one object by many paths: `dagster._core.definitions.events.AssetKey`.
const flatPackage = /^(dagster\w*|pydantic)\.(?:[a-z_][a-z\d_]*\.)+/;
// An editor's auto-import may take a module from some library that imports it too.
const borrowedModule = /^dagster[\w.]*\.(os|re|sys)$/;

function canonicalName(name: string): string {
  const borrowed = borrowedModule.exec(name)?.[1];
  if (borrowed) return borrowed;
  // These two libraries were once one.
  const moved = /^dagster_embedded_elt\.(dlt|sling)\b/;
  if (moved.test(name)) return canonicalName(name.replace(moved, "dagster_$1"));
  if (name.startsWith("typing_extensions")) return name.replace("_extensions", "");
  return name.indexOf(".") === name.lastIndexOf(".") ? name : name.replace(flatPackage, "$1.");
}

export const library: Library = {
  callables: new Map(
    [...python, dagsterCallables, integrations, solidsCallables].flatMap((models) =>
      Object.entries(models),
    ),
  ),
  contents: new Map([["dagster.config_from_files", mergedYamlFiles]]),
  constants: new Map(Object.entries(systemConstants)),
  behaviours: {
    ...dagsterBehaviours,
    path: pathBehaviour,
    object: {
      attribute: (_, { attributes }, name) =>
        Object.hasOwn(attributes, name) ? attributes[name] : undefined,
    },
  },
  packages: ["dagster", "daglens_remote"],
  canonicalName,
  fallback: dagsterFallback,
};
