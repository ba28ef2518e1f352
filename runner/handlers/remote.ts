import type { InstanceId } from "../../common/model/instance.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import type { RemoteCalls } from "../../common/protocol/remote.ts";
import { outcomeOf } from "../outcomes.ts";
import { RunTaker } from "../remote/run-taker.ts";
import type { Runner } from "../runner.ts";
import { Webhooks } from "../webhooks/webhooks.ts";

export function remoteHandlers(runner: Runner): Handlers<RemoteCalls, InstanceId> {
  const taker = new RunTaker(runner);
  const webhooks = new Webhooks(runner);
  return {
    takeRun: (request) => outcomeOf(() => taker.take(request)),

    resumeWebhooks: ({ runtime }) =>
      outcomeOf(async () => {
        const resumed = await runner.project.withPython(runtime, (c) => webhooks.resume(c));
        if (resumed instanceof ProblemError) throw resumed;
      }),
  };
}
