import { memo, type ReactNode } from "react";
import type { Appearance } from "../../common/model/appearance.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { AssetMarks } from "../assets/asset-marks.tsx";
import { assetName, causeOf } from "../assets/asset-words.ts";
import { PartitionBar } from "../assets/partition-bar.tsx";
import { StateIcon } from "../toolkit.tsx";
import type { Card } from "./diagram.ts";
import type { Placed } from "./scene.ts";

/** Only draws. The stage handles clicks and keys, since small cards have no element. */
export const CardView = memo(function CardView(props: {
  card: Placed<Card>;
  appearance: Appearance;
  status: AssetStatus | undefined;
  selected: boolean;
  /** Where the keyboard is. */
  active: boolean;
}): ReactNode {
  const { card, appearance, status } = props;
  const { subject, box, title } = card;
  const node = subject.kind === "asset" ? subject.node : undefined;
  return (
    <div
      className="card"
      id={domId(card.id)}
      role="option"
      aria-label={node ? assetName(node.asset, status) : `${title}: ${appearance.words}`}
      aria-selected={props.selected}
      title={[title, appearance.words, causeOf(status)?.text, node?.asset.description]
        .filter(Boolean)
        .join("\n")}
      data-active={props.active}
      data-tone={appearance.tone}
      data-kind={subject.kind}
      data-stacked={subject.kind === "folded" || (subject.kind === "op" && subject.mapped)}
      data-external={node?.asset.execution === "external"}
      style={{ left: box.x, top: box.y, width: box.width, height: box.height }}
    >
      <div className="card-title">
        <StateIcon appearance={appearance} />
        <span>{title}</span>
      </div>
      <div className="card-words">{appearance.words}</div>
      {node && (
        <div className="card-footer">
          {node.asset.queue && <span className="card-kind">queue {node.asset.queue}</span>}
          {node.asset.kinds.map((kind) => (
            <span key={kind} className="card-kind">
              {kind}
            </span>
          ))}
          <span className="spacer">
            {status?.partitions && <PartitionBar summary={status.partitions} />}
          </span>
          <AssetMarks node={node} status={status} />
        </div>
      )}
    </div>
  );
});

/** An element's id may hold no space. */
export function domId(cardId: string): string {
  return encodeURIComponent(cardId);
}
