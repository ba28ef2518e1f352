/** Answers the calls of the page of schedules and sensors. */
import type { TriggerPageCalls } from "../../common/protocol/automation.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { Services } from "../services.ts";

export function triggerHandlers({
  analysis,
  projects,
  triggers,
  explanations,
}: Services): Handlers<TriggerPageCalls> {
  return {
    triggers: () => {
      for (const { location, graph } of analysis.locations ?? []) {
        if (graph.schedules.length + graph.sensors.length > 0) projects.at(location.root).wake();
      }
      return triggers.statuses;
    },
    ticks: async (request) =>
      (await projects.at(request.trigger.location.root).read((runner) => runner.ticks(request))) ??
      [],
    testTick: (trigger) =>
      projects.withCode(trigger.location, (runner, { runtime }) =>
        runner.testTick({ runtime, trigger }),
      ),
    setCursor: ({ trigger, cursor }) =>
      projects.withCode(trigger.location, (runner, { runtime }) =>
        runner.setCursor({ runtime, trigger, cursor }),
      ),
    explain: (request) => explanations.explain(request),
    explanation: (subject) => explanations.latest(subject),
  };
}
