/** Every schedule and sensor of the workspace. */
import { useState, type ReactNode } from "react";
import { triggerId, type Trigger } from "../../common/model/trigger.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import { invoke } from "../extension-link/actions.ts";
import { wasRestored } from "../extension-link/connection.ts";
import { useTriggers } from "../extension-link/live.ts";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { Section } from "../parts/section.tsx";
import { Button } from "../toolkit.tsx";
import { entriesOf, type Entry } from "./entries.ts";
import { TriggerCard } from "./trigger-card.tsx";

export function AutomationPage(props: {
  locations: AnalysedLocation[];
  canRun: boolean;
  /** The one to open, and whether to test it at once. */
  trigger?: Trigger;
  testAt?: number;
}): ReactNode {
  const { locations, canRun, trigger } = props;
  const entries = entriesOf(locations, useTriggers() ?? []);
  const chosen = entries.find((each) => trigger && triggerId(each.trigger) === triggerId(trigger));
  const test = useTestRequest(props.testAt !== undefined, chosen !== undefined);
  const paused = entries.filter(({ status }) => status?.state === "paused");

  const section = (title: string, members: Entry[]): ReactNode =>
    members.length > 0 && (
      <Section title={title}>
        <ul className="triggers">
          {members.map((entry) => {
            const request = entry === chosen ? (test ? "test" : "ticks") : undefined;
            return (
              <TriggerCard
                key={triggerId(entry.trigger)}
                {...{ entry, canRun, request }}
                showLocation={locations.length > 1}
              />
            );
          })}
        </ul>
      </Section>
    );

  if (entries.length === 0) {
    return (
      <Placeholder icon="watch" title="No schedules or sensors">
        <p>Add one to your definitions, and it shows here. It stays off until you turn it on.</p>
      </Placeholder>
    );
  }
  return (
    <main className="page">
      <PageHead
        title="Schedules and sensors"
        note={
          <>
            They tick only while a window or <code>daglens serve</code> has the project open.
          </>
        }
      />
      {paused.length > 0 && (
        <Banner
          tone="warning"
          action={
            <Button
              primary
              disabled={!canRun}
              onPress={() => invoke("daglens.resumeTriggers", undefined)}
            >
              Resume
            </Button>
          }
        >
          Left on, and not ticking: {paused.map(({ trigger }) => trigger.name).join(", ")}.
        </Banner>
      )}
      <div className="scroller">
        <div className="sections">
          {section(
            "Schedules",
            entries.filter(({ trigger }) => trigger.kind === "schedule"),
          )}
          {section(
            "Sensors",
            entries.filter(({ trigger }) => trigger.kind === "sensor"),
          )}
        </div>
      </div>
    </main>
  );
}

/**
 * Whether the chosen card tests as it appears. That runs the user's function, so not in a tab that
 * a reload brought back, and not when an edit takes the card away and another brings it back.
 */
function useTestRequest(isAsked: boolean, isListed: boolean): boolean {
  const [stage, setStage] = useState(isAsked && !wasRestored() ? "due" : "over");
  if (stage === "due" && isListed) setStage("shown");
  if (stage === "shown" && !isListed) setStage("over");
  return stage !== "over";
}
