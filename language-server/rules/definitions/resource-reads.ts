/** Resources that a body reads but does not require. */
import { cachedBy } from "../../../common/collections.ts";
import { nearest } from "../../../common/model/nearest.ts";
import type { Assets, Op } from "../../analysis/dagster/model.ts";
import { usesSolidsApi } from "../../analysis/dagster/pipeline-model.ts";
import { given, isWhole, itemsOf, namedEntries, stringOf } from "../../analysis/evaluator/read.ts";
import { contextReads, mayRead } from "../core/bodies.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";

export function undeclaredResources(context: LocationContext): Finding[] {
  const readers = context.computations.filter((each) => mayRead(each, "resources"));
  return readers.flatMap((definition) => {
    const reads = contextReads(context, definition, "resources").filter(
      ({ of, guarded }) => !guarded && of.kind === "member" && of.name === "resources",
    );
    const declared = reads.length > 0 ? declaredKeys(definition) : undefined;
    if (!declared) return [];
    const undeclared = reads.filter(
      ({ name }) =>
        !declared.includes(name) && !alwaysThere.test(name) && !managerKeys(context).has(name),
    );
    const isSolid = usesSolidsApi(definition);
    return undeclared.map(({ name, at }) => {
      const advice =
        didYouMean(nearest(name, declared)) ||
        ` Add it to \`required_resource_keys\`${isSolid ? "" : ", or take it as a parameter"}.`;
      return finding(
        "undeclared-resource",
        at,
        `\`${name}\` is not among the resources that this ${isSolid ? "solid" : definition.kind === "op" ? "op" : "asset"} requires.${advice}`,
      );
    });
  });
}

const alwaysThere = /^_|^original_resource_dict$|io_manager$/;

/** A step also gets the IO managers of its inputs, whose keys are declared upstream. */
const managerKeys = cachedBy(({ computations, repository }: LocationContext) => {
  const uses = computations
    .flatMap(({ resources }) => resources)
    .filter(({ via }) => via === "io_manager_key");
  const ofSpecs = repository.assets.map(({ spec }) => stringOf(spec.ioManagerKey));
  return new Set([...uses.map(({ key }) => key), ...ofSpecs]);
});

function declaredKeys(definition: Op | Assets): string[] | undefined {
  const { call, fn } = definition;
  const brought = given(call, "resource_defs");
  const lists = [given(call, "required_resource_keys"), brought].filter(
    (list) => list !== undefined,
  );
  const isKnown = lists.every(
    (list) => isWhole(list) && itemsOf(list).every((key) => stringOf(key)),
  );
  if (call.gap || !isKnown) return undefined;
  const parameters = fn?.parameters.map(({ name }) => name) ?? [];
  return [
    ...definition.resources.filter(({ via }) => via !== "hook").map(({ key }) => key),
    ...namedEntries(brought).map(({ name }) => name),
    ...parameters.slice(1),
  ];
}
