/** Above the graph: what the branch changes, with ways to see that alone and to run it. */
import { useQuery } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { counted } from "../../common/model/counted.ts";
import { marksOf, mayDiffer, summarizeImpact, type Impact } from "../../common/model/impact.ts";
import { sectionsOf } from "../../common/model/impact-sections.ts";
import { describeProblem, type Problem } from "../../common/protocol/problem.ts";
import { isRunnable, type AssetNode } from "../assets/asset-index.ts";
import { invoke } from "../extension-link/actions.ts";
import { extension, onExtension } from "../extension-link/connection.ts";
import { refresh } from "../extension-link/queries.ts";
import { Banner } from "../parts/notice.tsx";
import { formatNumber } from "../plain/format.ts";
import { Button, Checkbox, Icon, IconButton } from "../toolkit.tsx";
import type { Branch } from "./branch.ts";

onExtension("onImpactOutdated", () => refresh(["impact"]));

export interface BranchState {
  impact?: Impact;
  branch?: Branch;
  /** Only after the user has asked, since many a folder is in no repository. */
  problem?: Problem;
  toggle: () => void;
}

export function useBranch(root: string, isTrusted: boolean): BranchState {
  const [wish, setWish] = useState<"on" | "off">();
  const enabled = isTrusted && wish !== "off";
  const { data } = useQuery({
    queryKey: ["impact", root, wish],
    queryFn: async () => (await extension.impact(root)) ?? null,
    enabled,
  });
  const impact = enabled && data?.ok ? data.value : undefined;
  const problem = wish === "on" && data?.ok === false ? data.problem : undefined;
  const branch = useMemo(
    () => impact && { repository: impact.repository, marks: marksOf(impact) },
    [impact],
  );
  return { impact, branch, problem, toggle: () => setWish((impact ?? problem) ? "off" : "on") };
}

export function BranchToggle({ impact, problem, toggle }: BranchState): ReactNode {
  return (
    <IconButton
      icon="git-compare"
      label="Mark this branch's changes"
      pressed={!!(impact ?? problem)}
      onPress={toggle}
    />
  );
}

// The rest is for `daglens impact`.
const maxRows = 200;

export function BranchBar(props: {
  state: BranchState;
  location: CodeLocation;
  /** The marked assets of the graph or the job on show. */
  marked: AssetNode[];
  alone: boolean;
  onAlone: (alone: boolean) => void;
}): ReactNode {
  const { location, marked } = props;
  const { impact, branch, problem } = props.state;
  const [isOpen, setOpen] = useState(false);
  if (problem) return <Banner tone="none">{describeProblem(problem)}</Banner>;
  if (!impact || !branch) return undefined;
  // What cannot be read has a banner of its own, on any branch.
  const others = [impact.removed, impact.jobs, impact.schedules, impact.sensors].flat();
  if (marked.length + others.length === 0) return undefined;
  const keys = marked.filter((node) => isRunnable(node) && mayDiffer(branch.marks.get(node.key)));
  return (
    <section className="branch" aria-label="This branch">
      <div className="toolbar branch-bar">
        <IconButton
          icon={isOpen ? "chevron-down" : "chevron-right"}
          label="List the changes"
          pressed={isOpen}
          onPress={() => setOpen(!isOpen)}
        />
        <span className="branch-summary">
          Since <b>{impact.base.revision}</b>: {summarizeImpact(impact)}
          {impact.warnings.length > 0 && (
            <span title={impact.warnings.map(({ asset, text }) => `${asset}: ${text}`).join("\n")}>
              <Icon name="warning" tone="warning" />
              {counted(impact.warnings.length, "warning")}
            </span>
          )}
        </span>
        {marked.length > 0 && (
          <Checkbox label="Show only these" value={props.alone} onChange={props.onAlone} />
        )}
        {keys.length > 0 && (
          <Button
            icon="play"
            onPress={() =>
              invoke("daglens.launch", {
                location,
                selection: { kind: "assets", keys: keys.map(({ key }) => key) },
              })
            }
          >
            {`Materialize ${formatNumber(keys.length)} affected`}
          </Button>
        )}
      </div>
      {isOpen && <ChangeList impact={impact} />}
    </section>
  );
}

function ChangeList({ impact }: { impact: Impact }): ReactNode {
  return (
    <div className="branch-list" tabIndex={0} role="group" aria-label="Changes">
      {sectionsOf(impact).map(({ title, rows }) => (
        <section key={title} aria-label={title}>
          <h3>{title}</h3>
          <ul>
            {rows.slice(0, maxRows).map(({ name, notes }, position) => (
              <li key={position}>
                {name} <span className="muted">{notes.join("; ")}</span>
              </li>
            ))}
            {rows.length > maxRows && (
              <li className="muted">and {formatNumber(rows.length - maxRows)} more</li>
            )}
          </ul>
        </section>
      ))}
    </div>
  );
}
