import type { InstanceId } from "../../common/model/instance.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { InstanceCalls } from "../../common/protocol/runner.ts";
import { outcomeOf } from "../outcomes.ts";
import type { Runner } from "../runner.ts";

export function instanceHandlers({ project }: Runner): Handlers<InstanceCalls, InstanceId> {
  return {
    findInstance: (env) => project.finder.find(env),
    openInstance: (runtime) => outcomeOf(async () => (await project.openInstance(runtime)).id),
    releasePython: () => project.pythons.release(),
  };
}
