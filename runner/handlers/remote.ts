import type { Handlers } from "../../common/protocol/contract.ts";
import type { RemoteCalls } from "../../common/protocol/remote.ts";
import { outcomeOf, refusal } from "../problem-error.ts";
import { RunTaker } from "../remote/run-taker.ts";
import type { Runner } from "../runner.ts";
import { Webhooks } from "../webhooks/webhooks.ts";

export function remoteHandlers(runner: Runner): Handlers<RemoteCalls> {
  const taker = new RunTaker(runner);
  const webhooks = new Webhooks(runner);
  return {
    takeRun: (request) => outcomeOf(() => taker.take(request)),

    resumeWebhooks: (runtime) =>
      outcomeOf(async () => {
        const resumed = await runner.project.withPython(runtime, (c) => webhooks.resume(c));
        if (typeof resumed === "string") throw refusal(resumed);
      }),
  };
}
