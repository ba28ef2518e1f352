type Action = (...values: unknown[]) => Promise<void>;

/** A module's actions, loaded when one is called. Tables and crons take libraries that would slow a launch. */
export function onDemand<Module>(load: () => Promise<Module>): (name: keyof Module) => Action {
  return (name) =>
    async (...values) =>
      ((await load())[name] as Action)(...values);
}
