/** The parts of an automation condition, unfolded along those that decide it. */
import type { ReactNode } from "react";
import {
  decides,
  describeVerdict,
  shownParts,
  titleOf,
} from "../../common/model/condition-tree.ts";
import type { ConditionPart } from "../../common/model/explanation.ts";
import { Icon } from "../toolkit.tsx";

export function ConditionTree({ part }: { part: ConditionPart }): ReactNode {
  return (
    <ul className="condition-tree" aria-label="Condition">
      <Part part={part} isOpen />
    </ul>
  );
}

function Part({ part, isOpen }: { part: ConditionPart; isOpen: boolean }): ReactNode {
  const { holds } = part;
  const inner = shownParts(part);
  const line = (
    <>
      <Icon
        name={holds === undefined ? "dash" : holds ? "check" : "close"}
        tone={holds === undefined ? "none" : holds ? "good" : "bad"}
      />
      <span>
        <code>{titleOf(part)}</code> <span className="muted">{describeVerdict(part)}</span>
      </span>
    </>
  );
  if (inner.length === 0) return <li className="condition-part">{line}</li>;
  return (
    <li>
      <details open={isOpen}>
        <summary className="condition-part">
          <Icon name="chevron-right" />
          {line}
        </summary>
        <ul>
          {inner.map((each, position) => (
            <Part key={position} part={each} isOpen={decides(part, each)} />
          ))}
        </ul>
      </details>
    </li>
  );
}
