/** All about one asset: what needs attention, then its data, its checks and its definition. */
import { useMemo, type ReactNode } from "react";
import { assetAppearance } from "../../common/model/appearance.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetHistory, AssetStatus } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { hasCondition } from "../../common/model/condition-sensors.ts";
import { formatAge } from "../../common/model/duration.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import { indexAssets, isRunnable, type AssetNode } from "../assets/asset-index.ts";
import { LaunchButtons } from "../assets/launch-buttons.tsx";
import { OutdatedReason } from "../assets/outdated-reason.tsx";
import { describePartitions, PartitionBar } from "../assets/partition-bar.tsx";
import { invoke } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import { useStatuses } from "../extension-link/live.ts";
import { useHistory } from "../extension-link/queries.ts";
import { CompareButton } from "../parts/compare-button.tsx";
import { RunLink } from "../parts/link.tsx";
import { Markdown } from "../parts/markdown.tsx";
import { MetadataList } from "../parts/metadata.tsx";
import { Banner, Placeholder } from "../parts/notice.tsx";
import { PageHead } from "../parts/page-head.tsx";
import { Section } from "../parts/section.tsx";
import { Traceback } from "../parts/traceback.tsx";
import { useNow } from "../parts/use-now.ts";
import { Button, StateIcon } from "../toolkit.tsx";
import { CheckEntry } from "./checks.tsx";
import { Definition } from "./definition.tsx";
import { History } from "./history.tsx";
import { Plot } from "./plot.tsx";
import { seriesOf } from "./series.ts";
import { Why } from "./why.tsx";

export function AssetPage(props: {
  analysed: AnalysedLocation | undefined;
  asset: AssetKey;
  /** Whether the page was opened to explain the asset's condition. */
  explains: boolean;
  canRun: boolean;
}): ReactNode {
  const { analysed, asset, canRun } = props;
  const node = useMemo(() => analysed && indexAssets(analysed.graph).get(asset), [analysed, asset]);
  if (analysed && node) {
    const { location, graph } = analysed;
    const why = hasCondition(graph, asset) && (
      <Why {...{ location, graph, canRun }} asset={node.asset} isAsked={props.explains} />
    );
    return <Details {...{ location, node, canRun, why }} />;
  }
  return (
    <Placeholder icon="question" title={`${asset} is not defined any more`}>
      <p>It may have been renamed. Its history is kept, and returns with its name.</p>
    </Placeholder>
  );
}

interface DetailsProps {
  location: CodeLocation;
  node: AssetNode;
  canRun: boolean;
  why: ReactNode;
}

const noHistory: AssetHistory = { materializations: [], checks: [] };

function Details({ location, node, canRun, why }: DetailsProps): ReactNode {
  const { key, asset } = node;
  const { root } = location;
  const status = useStatuses(root).get(key);
  const stored = useHistory(root, ["asset", key], () =>
    extension.assetHistory({ root, asset: key }),
  );
  const history = stored.data ?? noHistory;
  const series = useMemo(() => seriesOf(history.materializations), [history]);
  const now = useNow(20_000);
  const appearance = assetAppearance(asset, status);
  const latest = status?.latest;
  const spec: RunSpec = { location, selection: { kind: "assets", keys: [key] } };

  return (
    <main className="page page-column">
      <PageHead
        icon={<StateIcon appearance={appearance} />}
        title={key}
        note={<span role="status">{appearance.words}</span>}
      >
        {isRunnable(node) && (
          <LaunchButtons
            text="Materialize"
            {...{ spec, canRun }}
            partitionings={[asset.partitions]}
          />
        )}
        {canRun && latest && isRunnable(node) && <CompareButton spec={spec} />}
        {canRun && latest && (
          <Button
            icon="table"
            onPress={() =>
              invoke("daglens.preview", { location, asset: key, partition: latest.partition })
            }
          >
            Preview
          </Button>
        )}
      </PageHead>
      <div className="scroller">
        {status && <Attention status={status} spec={spec} canRun={canRun && isRunnable(node)} />}
        {stored.isError && <Banner tone="bad">{stored.error.message}</Banner>}
        <div className="sections">
          {asset.description && <Markdown text={asset.description} />}
          {why}
          {status?.partitions && (
            <Section title="Partitions" note={describePartitions(status.partitions)}>
              <PartitionBar summary={status.partitions} />
            </Section>
          )}
          <Section
            title="Latest"
            note={
              latest && (
                <RunLink root={root} run={latest.run}>
                  {[latest.observed && "observed", latest.partition, formatAge(latest.at, now)]
                    .filter(Boolean)
                    .join(", ")}
                </RunLink>
              )
            }
          >
            {latest && Object.keys(latest.metadata).length > 0 ? (
              <MetadataList
                root={root}
                metadata={latest.metadata}
                before={status.previous?.metadata}
              />
            ) : (
              <p className="muted">
                {latest
                  ? "It recorded no metadata."
                  : "Nothing yet. Its metadata shows here once it has run."}
              </p>
            )}
          </Section>
          {series.length > 0 && (
            <div className="plots">
              {series.map((each) => (
                <Plot key={each.name} series={each} />
              ))}
            </div>
          )}
          {node.checks.length > 0 && (
            <Section title="Checks">
              <ul className="checks">
                {node.checks.map((check) => (
                  <CheckEntry
                    key={check.name}
                    {...{ location, check, canRun }}
                    results={history.checks.filter(({ name }) => name === check.name)}
                    isOld={!!status?.checks.some(({ name, old }) => old && name === check.name)}
                  />
                ))}
              </ul>
            </Section>
          )}
          <Section title="Definition">
            <Definition location={location} node={node} />
          </Section>
          {history.materializations.length > 0 && (
            <Section title="History">
              <History root={root} entries={history.materializations} />
            </Section>
          )}
        </div>
      </div>
    </main>
  );
}

function Attention(props: { status: AssetStatus; spec: RunSpec; canRun: boolean }): ReactNode {
  const { attempt, outdated } = props.status;
  const { spec } = props;
  if (attempt?.state === "failed") {
    return (
      <Banner
        tone="bad"
        action={
          attempt.run && (
            <RunLink root={spec.location.root} run={attempt.run}>
              Show the run
            </RunLink>
          )
        }
      >
        <Traceback error={attempt.error} />
      </Banner>
    );
  }
  if (!outdated) return null;
  const run = props.canRun && <Button onPress={() => invoke("daglens.launch", spec)}>Run</Button>;
  return (
    <Banner tone="stale" action={run}>
      Outdated: <OutdatedReason location={spec.location} outdated={outdated} />
    </Banner>
  );
}
