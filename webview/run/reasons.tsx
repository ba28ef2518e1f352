/** For a run of what was outdated: why each selected asset ran, or did not. */
import { useVirtualizer } from "@tanstack/react-virtual";
import { useMemo, useRef, type ReactNode } from "react";
import {
  describeWhy,
  settledDecisions,
  subjectOf,
  type Decision,
  type RerunPlan,
} from "../../common/model/rerun.ts";
import type { Step } from "../../common/model/step.ts";
import { Icon } from "../toolkit.tsx";

const rowHeight = 24;

const looks = {
  run: { icon: "play", words: "run", rank: 0 },
  maybe: { icon: "question", words: "maybe", rank: 1 },
  skip: { icon: "debug-step-over", words: "skip", rank: 2 },
} satisfies Record<Decision["action"], unknown>;

export function Reasons({ plan, steps }: { plan: RerunPlan; steps: Step[] }): ReactNode {
  const decisions = useMemo(
    () => settledDecisions(plan, steps).sort((a, b) => looks[a.action].rank - looks[b.action].rank),
    [plan, steps],
  );
  const letters = decisions.reduce((most, each) => Math.max(most, subjectOf(each).length), 0);
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: decisions.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 10,
  });
  return (
    <div ref={scroller} className="scroller reasons">
      {plan.notices.map((notice) => (
        <p key={notice}>{notice}</p>
      ))}
      <div role="list" aria-label="Reasons" style={{ height: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const decision = decisions[index];
          if (!decision) return null;
          const [name, why] = [subjectOf(decision), describeWhy(decision)];
          const { icon, words } = looks[decision.action];
          return (
            <div
              key={name}
              role="listitem"
              aria-label={`${words} ${name}: ${why}`}
              data-action={decision.action}
              style={{ top: start, height: rowHeight }}
            >
              <Icon name={icon} />
              <span className="reason-action">{words}</span>
              <span className="reason-name" title={name} style={{ width: `${letters}ch` }}>
                {name}
              </span>
              <span title={why}>{why}</span>
            </div>
          );
        })}
      </div>
    </div>
  );
}
