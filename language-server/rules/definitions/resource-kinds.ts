/** Resources that are provided, but under a key or of a class that Dagster cannot use. */
import type { LocationContext } from "../core/context.ts";
import { finding, type Finding } from "../core/finding.ts";

export function unusableResources(context: LocationContext): Finding[] {
  // The keys are checked when the job of all assets is built.
  const { assetDefinitions, resources } = context.repository;
  if (assetDefinitions.length === 0) return [];
  const ofKeys = [...resources.values()].flatMap(({ key, at }) =>
    /^[\p{ID_Start}_]\p{ID_Continue}*$/u.test(key)
      ? []
      : finding(
          "invalid-name",
          at,
          `A resource's key has to be a Python name, and \`${key}\` is none.`,
        ),
  );
  return [...ofKeys, ...(context.knowsAllResources ? plainManagers(context) : [])];
}

function plainManagers({ repository }: LocationContext): Finding[] {
  return repository.assetDefinitions.flatMap(({ resources, boundResources, call }) => {
    if (boundResources || call.args.some(({ name }) => name === "resource_defs")) return [];
    return resources.flatMap(({ key, via, at }) => {
      const provided = via === "io_manager_key" ? repository.resources.get(key)?.value : undefined;
      if (provided?.kind !== "instance") return [];
      const { externalBases, name } = provided.class;
      if (externalBases.join() !== "dagster.ConfigurableResource") return [];
      const message = `\`${key}\` is a \`${name}\`, which is no IO manager. Derive it from \`ConfigurableIOManager\`, or take it as a parameter.`;
      return finding("missing-resource", at, message);
    });
  });
}
