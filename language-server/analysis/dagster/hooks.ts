/** Hooks, of which only the resources that they require are modelled. */
import type { Behaviour } from "../evaluator/evaluator.ts";
import { given, itemsOf, stringOf } from "../evaluator/read.ts";
import { native, type Call, type Model, type Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import type { Assets, Hook, Invocable, OpJob, ResourceUse } from "./model.ts";

export const makeHook: Model = (_, call) => {
  const resources = itemsOf(given(call, "required_resource_keys")).flatMap((item) => {
    const key = stringOf(item);
    return key === undefined ? [] : ({ key, via: "hook", at: item.at } as const);
  });
  return { kind: "hook", resources, at: call.at };
};

/** What the hooks in a definition's `hooks=` require. */
export function hookUses(call: Call): ResourceUse[] {
  return usesIn(given(call, "hooks"));
}

function usesIn(hooks: Value | undefined): ResourceUse[] {
  return itemsOf(hooks).flatMap((hook) => (hook.kind === "hook" ? hook.resources : []));
}

type Hookable = OpJob | Assets | Invocable;

export function withHooksMethod(self: Hookable, at: Place): Value {
  return native((_, call) => withUses(self, usesIn(given(call, "hook_defs", 0))), at);
}

function withUses(target: Hookable, uses: ResourceUse[]): Hookable {
  return target.kind === "assets"
    ? { ...target, resources: [...target.resources, ...uses] }
    : { ...target, hookUses: [...(target.hookUses ?? []), ...uses] };
}

export const hookBehaviour: Behaviour<Hook> = {
  types: () => ["HookDefinition"],
  call(_, { resources }, { args: [first] }) {
    const target = first?.value;
    if (target?.kind === "job" || target?.kind === "assets") return withUses(target, resources);
    // A graph has to stay one, to be made into a job.
    return target && ["op", "graph", "invocable"].includes(target.kind) ? target : undefined;
  },
};
