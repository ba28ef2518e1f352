/** Assets that a library may make out of sight, as an in-house package of factories does. */
import { cachedBy } from "../../../common/collections.ts";
import type { Key } from "../../analysis/dagster/model.ts";
import { stringOf } from "../../analysis/evaluator/read.ts";
import type { LoadedModule } from "../../analysis/evaluator/unit.ts";
import type { Value } from "../../analysis/evaluator/values.ts";
import { isFamiliar } from "../../analysis/python/types.ts";
import type { LocationContext } from "../core/context.ts";

/** Whether a loader may have found the asset in something that cannot be read, going by its name. */
export function mayComeFromLibrary({ analysis }: LocationContext, { parts }: Key): boolean {
  const name = parts.at(-1) ?? "";
  return [...analysis.modules()].some(([file, module]) => {
    const { names, isOpen } = unreadNames(module);
    return (isOpen || names.has(name)) && analysis.imports(file);
  });
}

const unreadNames = cachedBy(({ scope, unit }: LoadedModule) => {
  const names = new Set<string | undefined>();
  for (const [name, variable] of scope.variables) {
    const makers =
      variable.kind === "function"
        ? variable.decorators
        : variable.kind === "list"
          ? variable.items
          : [variable];
    for (const maker of makers.filter(isForeign)) {
      names.add(name);
      for (const { value } of maker.kind === "call" ? maker.args : []) names.add(stringOf(value));
    }
  }
  return { names, isOpen: !unit.starred.every(isFamiliar) };
});

function isForeign(value: Value): boolean {
  if (value.kind === "call") return isForeign(value.callee);
  if (value.kind === "member") return isForeign(value.of);
  return value.kind === "external" && value.name.includes(".") && !isFamiliar(value.name);
}
