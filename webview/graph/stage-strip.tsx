/** The line under the picture: what its icons mean, or else all about one card. */
import { useMemo, type ReactNode } from "react";
import { resolvePath } from "../../common/project/paths.ts";
import { reach } from "../../common/model/selection/evaluate.ts";
import { openLine } from "../extension-link/actions.ts";
import { Link, RunLink } from "../parts/link.tsx";
import { formatNumber } from "../plain/format.ts";
import { StateIcon } from "../toolkit.tsx";
import { describeBranchMark, type BranchMark } from "./branch.ts";
import { describeTally, lookOf, tally, type Live, type Look } from "./card-appearance.ts";
import { membersOf, type Card } from "./diagram.ts";
import type { Neighbours } from "./trace.ts";

/** Counts the cards in each state. A press selects them. */
export function Legend(props: {
  cards: Card[];
  live: Live;
  onSelect: (ids: string[]) => void;
}): ReactNode {
  const { cards, live } = props;
  const looks = useMemo(
    () => cards.flatMap(membersOf).map((card) => ({ ...lookOf(card, live), id: card.id })),
    [cards, live],
  );
  const parts = useMemo(() => tally(looks), [looks]);
  return (
    <div className="strip-text" role="group" aria-label="States">
      {parts.map((part) => (
        <button
          key={part.words}
          className="legend-entry"
          aria-label={`Select ${describeTally(part)}`}
          title={`Select ${describeTally(part)}`}
          onClick={() =>
            props.onSelect(looks.filter(({ state }) => state === part.words).map(({ id }) => id))
          }
        >
          <StateIcon appearance={part} />
          {formatNumber(part.count)}
          <span className="legend-words">{part.words}</span>
        </button>
      ))}
    </div>
  );
}

export function CardFacts(props: {
  root: string;
  repository: string | undefined;
  card: Card;
  look: Look;
  neighbours: Neighbours;
  onIsolate: (() => void) | undefined;
}): ReactNode {
  const { card, look, neighbours } = props;
  const sides = useMemo(
    () =>
      (["upstream", "downstream"] as const).flatMap((side) => {
        const { size } = reach([card.id], neighbours[side], Infinity);
        return size > 0 && card.subject.kind !== "folded" ? `${formatNumber(size)} ${side}` : [];
      }),
    [card, neighbours],
  );
  const words = look.parts?.map(describeTally).join(", ") || look.words;
  return (
    <div className="strip-text" role="group" aria-label="Card">
      <span className="strip-name">
        <StateIcon appearance={look} />
        <b>{card.title}</b>
      </span>
      <span>{words}</span>
      {look.cause && (
        <span className="strip-cause">
          <RunLink root={props.root} run={look.cause.run}>
            {look.cause.text}
          </RunLink>
        </span>
      )}
      {look.mark && <BranchReason mark={look.mark} repository={props.repository ?? props.root} />}
      {sides.length > 0 && <span className="muted">{sides.join(", ")} shown</span>}
      {props.onIsolate && <Link onPress={props.onIsolate}>Filter to its lineage</Link>}
    </div>
  );
}

function BranchReason({ mark, repository }: { mark: BranchMark; repository: string }): ReactNode {
  const { file, line = 1 } = mark.reasons.find((reason) => reason.file !== undefined) ?? {};
  const words = describeBranchMark(mark);
  return (
    <span className="strip-cause" title={words}>
      {file === undefined ? (
        words
      ) : (
        <Link onPress={() => openLine(resolvePath(repository, file), line)}>{words}</Link>
      )}
    </span>
  );
}
