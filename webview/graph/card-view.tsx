import { memo, type ReactNode } from "react";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { AssetMarks } from "../assets/asset-marks.tsx";
import { assetName } from "../assets/asset-words.ts";
import { PartitionBar } from "../assets/partition-bar.tsx";
import { StateIcon } from "../toolkit.tsx";
import { describeBranchMark } from "./branch.ts";
import { describeTally, type Look, type Tally } from "./card-appearance.ts";
import { labelOf, tagsOf } from "./card-size.ts";
import type { Card } from "./diagram.ts";
import type { Density } from "./layout/shape.ts";
import type { Placed } from "./scene.ts";
import type { Emphasis } from "./trace.ts";

/** Only draws. The stage handles clicks and keys, since small cards have no element. */
export const CardView = memo(function CardView(props: {
  card: Placed<Card>;
  look: Look;
  density: Density;
  status: AssetStatus | undefined;
  selected: boolean;
  emphasis: Emphasis;
  /** Where the keyboard is. */
  active: boolean;
}): ReactNode {
  const { card, look, status } = props;
  const { subject, box, title } = card;
  const node = subject.kind === "asset" ? subject.node : undefined;
  const density = subject.kind === "folded" ? "detailed" : props.density;
  const { prefix, name } = labelOf(card, density);
  const prefixView = prefix && <span className="card-prefix">{prefix}</span>;
  const onBranch = look.mark && describeBranchMark(look.mark);
  return (
    <div
      className="card"
      id={domId(card.id)}
      role="option"
      aria-label={node ? assetName(node.asset, status) : `${title}: ${look.words}`}
      aria-description={onBranch}
      aria-selected={props.selected}
      title={[title, look.words, look.cause?.text, onBranch, node?.asset.description]
        .filter(Boolean)
        .join("\n")}
      data-active={props.active}
      data-emphasis={props.emphasis}
      data-density={density}
      data-tone={look.tone}
      data-kind={subject.kind}
      data-stacked={subject.kind === "folded" || (subject.kind === "op" && subject.mapped)}
      data-external={node?.asset.execution === "external"}
      style={{ left: box.x, top: box.y, width: box.width, height: box.height }}
    >
      {look.mark && (
        <span className="branch-mark" data-tone={look.mark.tone}>
          {density === "detailed" ? look.mark.words : look.mark.sign}
        </span>
      )}
      {density === "detailed" && prefixView}
      <div className="card-title">
        <StateIcon appearance={look} />
        <span className="card-name">
          {density === "compact" && prefixView}
          {name}
        </span>
        {look.count && <span className="card-count">{look.count}</span>}
      </div>
      {density === "detailed" && (
        <>
          <div className="card-words">{look.words}</div>
          {look.parts && <TallyBar parts={look.parts} />}
          {node && (
            <div className="card-footer">
              {tagsOf(node).map((tag) => (
                <span key={tag} className="card-kind">
                  {tag}
                </span>
              ))}
              <span className="spacer">
                {status?.partitions && <PartitionBar summary={status.partitions} />}
              </span>
              <AssetMarks node={node} status={status} />
            </div>
          )}
        </>
      )}
    </div>
  );
});

function TallyBar({ parts }: { parts: Tally[] }): ReactNode {
  return (
    <div className="tally-bar" title={parts.map(describeTally).join(", ")}>
      {parts.map(({ words, tone, count }) => (
        <span key={words} data-tone={tone} style={{ flexGrow: count }} />
      ))}
    </div>
  );
}

/** An element's id may hold no space. */
export function domId(cardId: string): string {
  return encodeURIComponent(cardId);
}
