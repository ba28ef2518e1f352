/** Why an asset's automation condition asks for a run, or does not. */
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { conditionSensorOf } from "../../common/model/condition-sensors.ts";
import type { Explanation } from "../../common/model/explanation.ts";
import type { Asset, Graph } from "../../common/model/graph.ts";
import { sensorStatus, type Trigger, type TriggerState } from "../../common/model/trigger.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { invoke } from "../extension-link/actions.ts";
import { extension, wasRestored } from "../extension-link/connection.ts";
import { useStatuses, useTriggers } from "../extension-link/live.ts";
import { useAction } from "../extension-link/use-action.ts";
import { Link } from "../parts/link.tsx";
import { Banner } from "../parts/notice.tsx";
import { PartitionField } from "../parts/partition-field.tsx";
import { Section } from "../parts/section.tsx";
import { formatMoment } from "../plain/format.ts";
import { Button, Icon } from "../toolkit.tsx";
import { ConditionTree } from "./condition-tree.tsx";

// A backfill changes history many times a second, and each explanation evaluates every condition.
const renewalPauseMs = 500;

export function Why(props: {
  location: CodeLocation;
  graph: Graph;
  asset: Asset;
  canRun: boolean;
  /** Whether the page was opened for this. */
  isAsked: boolean;
}): ReactNode {
  const { location, graph, asset, canRun } = props;
  const triggers = useTriggers() ?? [];
  const statusOf = (name: string | undefined): ReturnType<typeof sensorStatus> =>
    name === undefined ? undefined : sensorStatus(triggers, location, name);
  const known = conditionSensorOf(graph, asset.key)?.name;
  // A tab that a reload brought back was not asked for. A sensor that is on imports the code anyway.
  const isLive = canRun && ((props.isAsked && !wasRestored()) || statusOf(known)?.state === "on");
  const [partition, setPartition] = useState<string>();
  const { explanation, problem } = useExplanation(location, asset.key, partition, isLive);
  const name = explanation?.sensor.name ?? known;
  const state = statusOf(name)?.state ?? explanation?.sensor.state ?? "off";
  const ask = (): void => invoke("daglens.explain", { location, assets: [asset.key] });

  return (
    <Section title="Automation" note={asset.automation}>
      <div className="why">
        {explanation && (
          <p role="status" aria-label="Why" className="why-sentence">
            {explanation.sentence}
          </p>
        )}
        {explanation?.notices?.map((notice) => (
          <Banner key={notice} tone="stale">
            {notice}
          </Banner>
        ))}
        {problem && <Banner tone="bad">{problem}</Banner>}
        {isLive && !explanation && !problem && (
          <p className="muted">
            <Icon name="loading" /> Evaluating the condition…
          </p>
        )}
        {name !== undefined && (
          <SensorState trigger={{ location, kind: "sensor", name }} {...{ state, canRun }} />
        )}
        {isLive && asset.partitions && (
          <PartitionChoice location={location} asset={asset.key} onChange={setPartition} />
        )}
        {explanation && <ConditionTree part={explanation.tree} />}
        {(explanation ?? problem) ? (
          <p className="muted">
            {explanation && `As of ${formatMoment(explanation.at)} · `}
            <Link onPress={ask}>Explain again</Link>
          </p>
        ) : (
          !isLive && (
            <div className="toolbar">
              <Button icon="question" disabled={!canRun} onPress={ask}>
                Why?
              </Button>
              <span className="muted">Explaining the condition imports your code.</span>
            </div>
          )
        )}
      </div>
    </Section>
  );
}

/** While it is live, it is asked for again after each tick and each change of history. */
function useExplanation(
  location: CodeLocation,
  asset: AssetKey,
  partition: string | undefined,
  isLive: boolean,
): { explanation?: Explanation; problem?: string } {
  const [statuses, triggers] = [useStatuses(location.root), useTriggers()];
  // An import makes the runner send its news again, so only the content tells of a change.
  const news = useMemo(
    () => JSON.stringify([[...statuses.values()], triggers]),
    [statuses, triggers],
  );
  const { data, error } = useQuery({
    queryKey: ["explanation", location, asset, partition, isLive],
    queryFn: async () => {
      if (!isLive) return { news, explanation: await extension.explanation({ location, asset }) };
      try {
        const explanation = valueOf(await extension.explain({ location, asset, partition }));
        return { news, explanation };
      } catch (thrown) {
        return { news, problem: (thrown as Error).message };
      }
    },
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) =>
      isLive && state.data && state.data.news !== news ? renewalPauseMs : false,
  });
  return { explanation: data?.explanation, problem: data?.problem ?? error?.message };
}

function SensorState(props: { trigger: Trigger; state: TriggerState; canRun: boolean }): ReactNode {
  const { trigger, state } = props;
  const [busy, setBusy] = useState(false);
  const link = (
    <Link onPress={() => invoke("daglens.showAutomation", trigger)}>{trigger.name}</Link>
  );
  if (state === "on") return <p className="muted">Its sensor is on: {link}</p>;
  const start = (): void => {
    setBusy(true);
    void extension
      .invoke({ command: "daglens.startTrigger", argument: trigger })
      .finally(() => setBusy(false));
  };
  return (
    <Banner
      tone="warning"
      action={
        <Button disabled={!props.canRun || busy} onPress={start}>
          {state === "off" ? "Turn on" : "Resume"}
        </Button>
      }
    >
      Nothing is launched while its sensor is {state}: {link}
    </Banner>
  );
}

/** Gives undefined for all partitions together. */
function PartitionChoice(props: {
  location: CodeLocation;
  asset: AssetKey;
  onChange: (partition: string | undefined) => void;
}): ReactNode {
  const { location, asset, onChange } = props;
  const [typed, setTyped] = useState<string>();
  const [keys, setKeys] = useState<string[]>([]);
  const listing = useAction();
  const choose = (key: string | undefined, among = keys): void => {
    setTyped(key);
    if (key === undefined || among.includes(key)) onChange(key);
  };
  const list = (): void =>
    listing.start(
      extension.partitionKeys({ location, selection: { kind: "assets", keys: [asset] } }),
      (listed) => {
        setKeys(listed);
        choose(listed.at(-1), listed);
      },
    );
  return typed === undefined ? (
    <div className="toolbar">
      <span className="muted">All partitions ·</span>
      <Link onPress={list}>Choose one</Link>
      {listing.problem && <span role="alert">{listing.problem}</span>}
    </div>
  ) : (
    <div className="toolbar">
      <PartitionField keys={keys} value={typed} onChange={choose} />
      <Link onPress={() => choose(undefined)}>All partitions</Link>
    </div>
  );
}
