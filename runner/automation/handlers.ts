import type { AutomationCalls } from "../../common/protocol/automation.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { Runner } from "../runner.ts";

export function automationHandlers(runner: Runner): Handlers<AutomationCalls> {
  return {};
}
