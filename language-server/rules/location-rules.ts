/** The rules that need a whole code location. They run after each edit, so each is one pass. */
import { checksPartitionedApart, duplicateChecks, unknownCheckResults } from "./assets/checks.ts";
import { dependencyCycles } from "./assets/cycles.ts";
import { dbtMistakes } from "./assets/dbt.ts";
import { unresolvedDependencies } from "./assets/inputs.ts";
import {
  droppedChecks,
  overlappingAutomation,
  selectedExternalAssets,
  splitMultiAssets,
  unknownSelectedAssets,
  unknownSelectedGroups,
} from "./assets/selections.ts";
import type { LocationContext } from "./core/context.ts";
import type { Finding } from "./core/finding.ts";
import { duplicateKeys, duplicateNames, duplicateResources } from "./definitions/duplicates.ts";
import { severalDefinitions } from "./definitions/entry-module.ts";
import { unusableResources } from "./definitions/resource-kinds.ts";
import { undeclaredResources } from "./definitions/resource-reads.ts";
import { missingResources } from "./definitions/resources.ts";
import { constantRunKeys } from "./definitions/run-keys.ts";
import { invalidRequests } from "./definitions/run-requests.ts";
import { unknownTargets } from "./definitions/targets.ts";
import { mismatchedOutputs } from "./ops/outputs.ts";
import { invalidPartitionedSchedules, mixedPartitions } from "./partitions/jobs.ts";
import { partitionMappingMistakes } from "./partitions/mappings.ts";
import { partitionReadMistakes, requestedPartitionMistakes } from "./partitions/runs.ts";

type Rule = (context: LocationContext) => Finding[];

/** Several repositories of one module may each have a definition of the same name. */
const inOneRepository =
  (rule: Rule): Rule =>
  (context) =>
    context.repository.definitions.joinsRepositories ? [] : rule(context);

export const locationRules: Rule[] = [
  unresolvedDependencies,
  dependencyCycles,
  dbtMistakes,
  unknownSelectedAssets,
  unknownSelectedGroups,
  selectedExternalAssets,
  splitMultiAssets,
  droppedChecks,
  checksPartitionedApart,
  unknownCheckResults,
  severalDefinitions,
  ...[
    duplicateKeys,
    duplicateChecks,
    duplicateNames,
    duplicateResources,
    overlappingAutomation,
  ].map(inOneRepository),
  unknownTargets,
  missingResources,
  unusableResources,
  undeclaredResources,
  mismatchedOutputs,
  mixedPartitions,
  invalidPartitionedSchedules,
  partitionReadMistakes,
  requestedPartitionMistakes,
  partitionMappingMistakes,
  invalidRequests,
  constantRunKeys,
];
