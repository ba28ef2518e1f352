/** The rules that need only what one module or function does, and no code location around it. */
import { cachedBy } from "../../common/collections.ts";
import { declaredConfig } from "../analysis/config/definition-config.ts";
import type { Definition, OpGraph, OpJob } from "../analysis/dagster/model.ts";
import { usesSolidsApi } from "../analysis/dagster/pipeline-model.ts";
import type { Unit } from "../analysis/evaluator/unit.ts";
import type { Call } from "../analysis/evaluator/values.ts";
import { invalidArguments } from "./arguments/combinations.ts";
import { argumentsBesideParameters, exclusiveArguments } from "./arguments/exclusive.ts";
import { unknownKeywords } from "./arguments/keywords.ts";
import { invalidLabels } from "./arguments/labels.ts";
import { misplacedPositionals, stringsTakenApart, wrongTypes } from "./arguments/types.ts";
import { checksOfOtherAssets, checksOnThemselves, undeclaredCheckInputs } from "./assets/checks.ts";
import { malformedSelections } from "./assets/selection-strings.ts";
import { multiAssetMistakes, regroupedAssets } from "./assets/specs.ts";
import { checkSite } from "./config/check-site.ts";
import { isLaunch, isMaterialize, judgedLaunches } from "./config/launches.ts";
import { configuredSites, constructorSites } from "./config/python-sites.ts";
import { resourceSchemaMistakes, schemaMistakes } from "./config/schemas.ts";
import type { ConfigSite } from "./config/site.ts";
import type { Finding } from "./core/finding.ts";
import type { Sources } from "./core/sources.ts";
import { invalidLoadedGroup, invalidNames } from "./definitions/names.ts";
import { resourcesMissingFrom } from "./definitions/resources.ts";
import { assetContextsInJob, wrongContext, wrongResultType } from "./ops/annotations.ts";
import { looseEnds, unusedGraphInputs, wrongGraphResult } from "./ops/graph-ports.ts";
import { unknownResultAsset, unknownResultNode } from "./ops/results.ts";
import { signatureMistakes } from "./ops/signatures.ts";
import { wiringMistakes } from "./ops/wiring.ts";
import { malformedKeys } from "./partitions/definitions.ts";
import { launchedPartitionMistakes } from "./partitions/runs.ts";
import { modeMistakes } from "./solids/modes.ts";
import { solidSignatureMistakes } from "./solids/signatures.ts";
import { timeMistakes } from "./time/arguments.ts";

export interface UnitReport {
  findings: Finding[];
  /** Already checked. They are kept for completion and hover. */
  sites: ConfigSite[];
  /** Still to be checked, since their config may come from YAML files that change. */
  launches: Call[];
  jobs: OpJob[];
}

export const checkUnit = cachedBy((unit: Unit, sources: Sources): UnitReport => {
  // Inside `try` or `pytest.raises`, a failure may be the point.
  const calls = unit.calls.filter(({ guarded }) => !guarded);
  const definitions = unit.definitions.filter(({ call }) => !call.guarded);
  const sites = [...calls.flatMap(constructorSites), ...definitions.flatMap(sitesOf)];
  const findings = [
    ...calls.flatMap((call) => checkCall(sources, call)),
    ...definitions.flatMap((definition) => [
      ...invalidNames(sources, definition),
      ...argumentsBesideParameters(definition),
      ...checkDefinition(sources, definition),
    ]),
    ...sites.flatMap((site) => checkSite(sources, site)),
  ];
  return {
    findings,
    sites,
    launches: judgedLaunches(unit),
    jobs: definitions.filter((each) => each.kind === "job"),
  };
});

function sitesOf(definition: Definition): ConfigSite[] {
  const { kind } = definition;
  return kind === "op" || kind === "resource" ? configuredSites(definition) : [];
}

function checkCall(sources: Sources, call: Call): Finding[] {
  return [
    ...timeMistakes(sources, call),
    ...malformedKeys(call),
    ...malformedSelections(call),
    ...exclusiveArguments(call),
    ...invalidArguments(call),
    ...invalidLabels(call),
    ...unknownKeywords(sources, call),
    ...misplacedPositionals(call),
    ...wrongTypes(call),
    ...stringsTakenApart(call),
    ...invalidLoadedGroup(sources, call),
    ...regroupedAssets(call),
    ...resourceSchemaMistakes(sources, call),
    ...unknownResultNode(sources, call),
    ...unknownResultAsset(call),
    ...(isLaunch(call) ? launchedPartitionMistakes(sources, call) : []),
    ...(isMaterialize(call) ? resourcesMissingFrom(call) : []),
  ];
}

function checkDefinition(sources: Sources, definition: Definition): Finding[] {
  switch (definition.kind) {
    case "assets":
      if (definition.graph)
        return [...graphMistakes(sources, definition.graph), ...looseEnds(definition)];
      return [
        ...wrongContext(sources, definition),
        ...wrongResultType(definition),
        ...multiAssetMistakes(definition),
        ...checksOnThemselves(definition),
        ...signatureMistakes(definition),
        ...undeclaredCheckInputs(definition),
        ...checksOfOtherAssets(definition),
        ...schemaMistakes(sources, declaredConfig(definition)),
      ];
    case "op":
      return [
        ...(usesSolidsApi(definition)
          ? solidSignatureMistakes(sources, definition)
          : signatureMistakes(definition)),
        ...wrongContext(sources, definition),
        ...wrongResultType(definition),
        ...schemaMistakes(sources, declaredConfig(definition)),
      ];
    case "resource":
      return schemaMistakes(sources, declaredConfig(definition));
    case "graph":
      return [
        ...(usesSolidsApi(definition) ? solidSignatureMistakes(sources, definition) : []),
        ...graphMistakes(sources, definition),
      ];
    case "job":
      return [
        ...(definition.pipeline ? modeMistakes(sources, definition, definition.pipeline) : []),
        ...graphMistakes(sources, definition.graph),
        ...assetContextsInJob(sources, definition),
      ];
    default:
      return [];
  }
}

function graphMistakes(sources: Sources, graph: OpGraph): Finding[] {
  return [
    ...wiringMistakes(sources, graph),
    ...unusedGraphInputs(graph),
    ...wrongGraphResult(graph),
  ];
}
