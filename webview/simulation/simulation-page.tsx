/** What schedules and conditions would launch. It simulates as it opens, and then only on request. */
import { useState, type ReactNode } from "react";
import { locationId } from "../../common/model/code-location.ts";
import { describeSimulation } from "../../common/model/simulation-words.ts";
import { usualScenario, type Scenario } from "../../common/model/simulation.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import { LocationPicker, NoDefinitions } from "../assets/location.tsx";
import { extension } from "../extension-link/connection.ts";
import { useCodeQuery } from "../extension-link/queries.ts";
import { Banner, Failure, Loading } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { Button, Icon } from "../toolkit.tsx";
import { Outcome } from "./outcome.tsx";
import { firstDraft, scenarioOf } from "./scenario-draft.ts";
import { ScenarioForm } from "./scenario-form.tsx";

export function SimulationPage({ locations }: { locations: AnalysedLocation[] }): ReactNode {
  // The first choice is kept, so that no edit can have another location's code imported.
  const [id, setId] = useState(() => {
    const automated = locations.find(({ graph }) => graph.schedules.length + graph.sensors.length);
    const first = automated ?? locations[0];
    return first && locationId(first.location);
  });
  const analysed = locations.find(({ location }) => locationId(location) === id);
  // A location that an edit takes away and brings back must not be simulated again unasked.
  const [last, setLast] = useState(analysed);
  if (analysed && analysed !== last) setLast(analysed);
  if (!last) return <NoDefinitions />;
  return (
    <OfLocation key={locationId(last.location)} analysed={last}>
      <LocationPicker
        {...{ locations, value: last }}
        onChange={({ location }) => setId(locationId(location))}
      />
    </OfLocation>
  );
}

function OfLocation(props: { analysed: AnalysedLocation; children: ReactNode }): ReactNode {
  const { location, graph } = props.analysed;
  const [draft, setDraft] = useState(firstDraft);
  const [mistake, setMistake] = useState<string>();
  const scenario: Scenario = { ...usualScenario, suppositions: [] };
  const [asked, setAsked] = useState({ draft, scenario, turn: 0 });
  const result = useCodeQuery([asked.turn], () =>
    extension.simulate({ location, scenario: asked.scenario }),
  );
  const submit = (): void => {
    if (result.isPending) return;
    const read = scenarioOf(draft, Date.now());
    setMistake(typeof read === "string" ? read : undefined);
    if (typeof read !== "string") setAsked({ draft, scenario: read, turn: asked.turn + 1 });
  };
  const summary = result.isSuccess ? describeSimulation(result.data) : "No step is run.";

  return (
    <main className="page">
      <PageHead
        icon={<Icon name="telescope" />}
        title="What will happen?"
        note={<span role="status">{summary}</span>}
      >
        {props.children}
        <Button primary icon="play" disabled={result.isPending} onPress={submit}>
          Simulate
        </Button>
      </PageHead>
      <div className="scroller">
        <ScenarioForm {...{ graph, draft }} onChange={setDraft} onSubmit={submit} />
        {mistake && <Banner tone="bad">{mistake}</Banner>}
        {!mistake && result.isSuccess && draft !== asked.draft && (
          <Banner tone="stale">The timeline is from before this change. Simulate again.</Banner>
        )}
        {result.isPending && <Loading>Playing it forward…</Loading>}
        {result.isError && (
          <Failure title="There is no simulation" message={result.error.message} onRetry={submit} />
        )}
        {result.isSuccess && <Outcome simulation={result.data} />}
      </div>
    </main>
  );
}
