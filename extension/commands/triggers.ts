/** What the lenses, the status bar and the page can do to schedules and sensors. */
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { TriggerCommands } from "../../common/protocol/automation.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Services } from "../services.ts";
import type { Pages } from "../webviews/pages.ts";
import type { CommandHandlers } from "../workbench/invoke.ts";
import { notify, showProblem } from "../workbench/messages.ts";

export function triggerCommands(
  { projects, triggers }: Services,
  pages: Pages,
): Pick<CommandHandlers, keyof TriggerCommands> {
  async function resume(): Promise<void> {
    const paused = triggers.statuses.filter(({ state }) => state === "paused");
    if (paused.length === 0) notify("info", "No schedule or sensor is paused.");
    const locations = new Map(paused.map(({ location }) => [locationId(location), location]));
    for (const location of locations.values()) {
      report(
        location,
        await projects.withCode(location, (runner, site) => runner.resumeTriggers(site)),
      );
    }
  }

  return {
    "daglens.showAutomation": (trigger) => pages.open({ kind: "automation", trigger }),
    "daglens.testTick": (trigger) =>
      pages.open({ kind: "automation", trigger, testAt: Date.now() }),
    "daglens.simulate": () => pages.open({ kind: "simulation" }),
    "daglens.resumeTriggers": resume,
    "daglens.startTrigger": async (trigger) => {
      const started = await projects.withCode(trigger.location, (runner, { runtime }) =>
        runner.startTrigger({ runtime, trigger }),
      );
      report(trigger.location, started);
    },
    "daglens.stopTrigger": (trigger) =>
      projects.at(trigger.location.root).perform((runner) => runner.stopTrigger(trigger)),
    "daglens.discardRequests": (trigger) =>
      projects.at(trigger.location.root).perform((runner) => runner.discardRequests(trigger)),
    "daglens.settleMissed": (choice) =>
      projects.at(choice.trigger.location.root).perform((runner) => runner.settleMissed(choice)),
  };
}

function report({ root }: CodeLocation, outcome: Outcome<unknown>): void {
  if (!outcome.ok) showProblem(root, outcome.problem);
}
