import { Fragment, useEffect, useRef, useState, type MouseEvent, type ReactNode } from "react";
import { assetAppearance } from "../../common/model/appearance.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { formatAge } from "../../common/model/duration.ts";
import { isRunnable, type AssetNode } from "../assets/asset-index.ts";
import { AssetMarks } from "../assets/asset-marks.tsx";
import { assetName, causeOf, numbersOf } from "../assets/asset-words.ts";
import { PartitionBar } from "../assets/partition-bar.tsx";
import { invoke } from "../extension-link/actions.ts";
import { RunLink } from "../parts/link.tsx";
import { onItemKeys } from "../parts/list-keys.ts";
import { Icon, IconButton, StateIcon } from "../toolkit.tsx";
import type { Rails } from "./rails.ts";

export type Pick = "open" | "toggle" | "extend";

interface RowProps {
  location: CodeLocation;
  node: AssetNode;
  status: AssetStatus | undefined;
  rails: Rails;
  /** How many lanes the widest row needs. */
  lanes: number;
  now: number;
  underCursor: boolean;
  selected: boolean;
  broken: boolean;
  canRun: boolean;
  tabStop: boolean;
  onPick: (how: Pick) => void;
}

export function LineageRow(props: RowProps): ReactNode {
  const { location, node, status, underCursor, onPick } = props;
  const { key, asset } = node;
  const appearance = assetAppearance(asset, status);
  const row = useRef<HTMLDivElement>(null);
  // Tab reaches only this row's buttons, or it would take one press for each row to get past the list.
  const [hasFocus, setHasFocus] = useState(false);
  useEffect(() => {
    if (underCursor) row.current?.scrollIntoView({ block: "nearest" });
  }, [underCursor]);

  return (
    <div
      ref={row}
      className="lineage-row"
      role="treeitem"
      aria-label={assetName(asset, status) + (props.broken ? ", syntax error" : "")}
      aria-description={node.upstream.length > 0 ? `Reads ${node.upstream.join(", ")}` : undefined}
      aria-selected={props.selected}
      aria-current={underCursor}
      tabIndex={props.tabStop ? 0 : -1}
      onFocus={() => setHasFocus(true)}
      onBlur={({ currentTarget, relatedTarget }) =>
        setHasFocus(currentTarget.contains(relatedTarget))
      }
      onClick={(event) => onPick(pickOf(event))}
      onKeyDown={onItemKeys({ enter: () => onPick("open"), space: () => onPick("toggle") })}
    >
      <Gutter rails={props.rails} lanes={props.lanes}>
        <StateIcon appearance={appearance} />
      </Gutter>
      <div className="lineage-body">
        <div className="lineage-title">
          <span className="lineage-name" title={asset.description}>
            {breakable(key)}
          </span>
          <span className="lineage-more">
            <IconButton
              icon="info"
              label={`Details of ${key}`}
              tabIndex={hasFocus ? 0 : -1}
              onPress={() => invoke("daglens.showAsset", { location, asset: key })}
            />
          </span>
          {props.canRun && isRunnable(node) && (
            <IconButton
              icon="play"
              label={`Materialize ${key}`}
              tabIndex={hasFocus ? 0 : -1}
              onPress={() =>
                invoke("daglens.launch", { location, selection: { kind: "assets", keys: [key] } })
              }
            />
          )}
        </div>
        {status?.partitions && <PartitionBar summary={status.partitions} />}
        <div className="lineage-state">
          <span>
            {appearance.words}
            {appearance.tone === "good" &&
              status?.latest &&
              ` ${formatAge(status.latest.at, props.now)}`}
          </span>
          <AssetMarks node={node} status={status} />
        </div>
        <Particulars {...props} />
      </div>
    </div>
  );
}

/** A long key wraps between its words, where it can. */
function breakable(key: string): ReactNode {
  return key.split(/(?<=[/_])(?=[^/_])/).map((part, position) => (
    <Fragment key={position}>
      {position > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}

function pickOf({ ctrlKey, metaKey, shiftKey }: MouseEvent): Pick {
  if (shiftKey) return "extend";
  return ctrlKey || metaKey ? "toggle" : "open";
}

/** The cause of trouble, which leads to its run, or else the latest numbers. */
function Particulars({ location, node, status, broken }: RowProps): ReactNode {
  if (broken) {
    return (
      <div className="lineage-detail" data-tone="warning">
        <Icon name="bracket-error" /> syntax error here
      </div>
    );
  }
  const cause = causeOf(status);
  if (!cause) {
    const numbers = status?.latest ? numbersOf(status.latest) : [];
    return numbers.length > 0 && <div className="lineage-detail">{numbers.join(" · ")}</div>;
  }
  return (
    <div className="lineage-detail" data-tone={assetAppearance(node.asset, status).tone}>
      <RunLink root={location.root} run={cause.run}>
        {cause.text}
      </RunLink>
    </div>
  );
}

const iconCentre = 13;
const iconRadius = 9;
// Past this width, lanes close up rather than squeeze the names.
const maxRailsWidth = 72;

function Gutter(props: { rails: Rails; lanes: number; children: ReactNode }): ReactNode {
  const { lane, joins, passes, continues } = props.rails;
  const pitch = Math.min(14, maxRailsWidth / Math.max(1, props.lanes - 1));
  const xOf = (each: number): number => 8 + each * pitch;
  const x = xOf(lane);
  const joint = (from: number): string => {
    const side = Math.sign(from - lane);
    if (side === 0) return `M${x} 0V${iconCentre - iconRadius}`;
    const bend = Math.min(5, pitch) * side;
    return `M${xOf(from)} 0v${iconCentre - 5}q0 5 ${-bend} 5H${x + side * Math.min(iconRadius, pitch - 5)}`;
  };
  return (
    <div className="lineage-gutter" style={{ width: xOf(props.lanes - 1) + 8 }}>
      <svg aria-hidden>
        {passes.map((each) => (
          <line key={each} x1={xOf(each)} x2={xOf(each)} y1={0} y2="100%" />
        ))}
        {continues && <line x1={x} x2={x} y1={iconCentre + iconRadius} y2="100%" />}
        <path d={joins.map(joint).join("")} />
      </svg>
      <span style={{ left: x - 8, top: iconCentre - 8 }}>{props.children}</span>
    </div>
  );
}
