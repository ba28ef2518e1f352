/** Finds a schedule's or sensor's status in the instance that its runtime would use. */
import { triggerId, type Trigger, type TriggerStatus } from "../../common/model/trigger.ts";
import { refusal, valueOf } from "../../common/protocol/problem-error.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Session } from "../connection/session.ts";

/**
 * The store is asked first, so that a trigger can be stopped while its code is broken or gone.
 * Python is only started if the instance or the trigger is not known without it.
 */
export async function findTrigger(
  session: Session,
  trigger: Trigger,
  runtime: Outcome<Runtime>,
): Promise<TriggerStatus> {
  if (session.isInstanceGuessed && runtime.ok) await session.followRuntime(runtime.value);
  const isIt = (status: TriggerStatus): boolean => triggerId(status) === triggerId(trigger);
  const stored = (await session.calls.triggers()).find(isIt);
  if (stored) return stored;

  const { kind, name, location } = trigger;
  const loaded = valueOf(await session.calls.loadTriggers({ runtime: valueOf(runtime), location }));
  const found = loaded.find(isIt);
  if (found) return found;
  const choices = loaded.filter((each) => each.kind === kind).map((each) => each.name);
  throw refusal("unknown-trigger", { kind, name }, { given: name, choices });
}
