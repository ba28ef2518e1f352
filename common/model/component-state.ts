/** What a component has stored, such as a list of Fivetran's connectors, to make definitions from. */
import * as z from "zod/mini";
import { formatAge } from "./duration.ts";

export const ComponentState = z.object({
  /** Dagster's name for it, such as `FivetranAccountComponent[acme]`. */
  key: z.string(),
  /** Absent if there is no state yet. */
  refreshedAt: z.optional(z.number()),
  /** It comes from the project's files, and is refreshed when they change. Any other waits for a request. */
  followsFiles: z.boolean(),
});
export type ComponentState = z.infer<typeof ComponentState>;

/** What the user asks to have refreshed: the states with these keys, or every state and dbt manifest. */
export const Refresh = z.union([z.array(z.string()), z.literal("all")]);
export type Refresh = z.infer<typeof Refresh>;

const howToRefresh = "Run `daglens refresh`, or Refresh Component State in the editor";

export function describeAge({ refreshedAt }: ComponentState, now: number): string {
  return refreshedAt === undefined ? "never refreshed" : `refreshed ${formatAge(refreshedAt, now)}`;
}

export function describeRenewal({ followsFiles }: ComponentState): string {
  return followsFiles ? "when its files change" : "on request";
}

/** For a run, about each state that may be out of date without anyone knowing. */
export function stateNotices(states: ComponentState[], now: number): string[] {
  return states
    .filter(({ followsFiles }) => !followsFiles)
    .map((state) => `The state of ${state.key} was ${describeAge(state, now)}. ${howToRefresh}.`);
}
