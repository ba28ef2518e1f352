/** The rules that need a whole code location. They run after each edit, so each is one pass. */
import { duplicateChecks, unknownCheckResults } from "./assets/checks.ts";
import { dependencyCycles } from "./assets/cycles.ts";
import { dbtMistakes } from "./assets/dbt.ts";
import { unresolvedDependencies } from "./assets/inputs.ts";
import {
  droppedChecks,
  splitMultiAssets,
  unknownSelectedAssets,
  unknownSelectedGroups,
} from "./assets/selections.ts";
import type { LocationContext } from "./core/context.ts";
import type { Finding } from "./core/finding.ts";
import { duplicateKeys, duplicateNames, duplicateResources } from "./definitions/duplicates.ts";
import { severalDefinitions } from "./definitions/entry-module.ts";
import { undeclaredResources } from "./definitions/resource-reads.ts";
import { missingResources } from "./definitions/resources.ts";
import { constantRunKeys } from "./definitions/run-keys.ts";
import { invalidRequests } from "./definitions/run-requests.ts";
import { unknownTargets } from "./definitions/targets.ts";
import { mismatchedOutputs } from "./ops/outputs.ts";
import { invalidPartitionedSchedules, mixedPartitions } from "./partitions/jobs.ts";
import { partitionMappingMistakes } from "./partitions/mappings.ts";
import { partitionReadMistakes, requestedPartitionMistakes } from "./partitions/runs.ts";

export const locationRules: ((context: LocationContext) => Finding[])[] = [
  unresolvedDependencies,
  dependencyCycles,
  dbtMistakes,
  unknownSelectedAssets,
  unknownSelectedGroups,
  splitMultiAssets,
  droppedChecks,
  duplicateChecks,
  unknownCheckResults,
  severalDefinitions,
  duplicateKeys,
  duplicateNames,
  duplicateResources,
  unknownTargets,
  missingResources,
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
