/** What lies over the canvas as elements: frames' titles, edges' labels and cards, where on screen. */
import type { ReactNode } from "react";
import type { Statuses } from "../extension-link/live.ts";
import { Icon } from "../toolkit.tsx";
import { CardView } from "./card-view.tsx";
import { grown, overlap, type Box } from "./layout/geometry.ts";
import { framePadding } from "./layout/shape.ts";
import type { Painting } from "./paint.ts";
import { middleOf, type Placed } from "./scene.ts";
import type { Trace } from "./trace.ts";
import type { View } from "./use-camera.ts";

export function StageElements(props: {
  painting: Painting;
  view: View;
  statuses: Statuses;
  selected: ReadonlySet<string>;
  trace: Trace;
  activeId: string | undefined;
  onFold: (frame: string) => void;
}): ReactNode {
  const { view, trace } = props;
  const { scene, looks } = props.painting;
  const onScreen = <Item extends Placed<object>>(items: Item[]): Item[] =>
    items.filter(({ box }) => overlap(grown(box, 1), view.box));
  // A title slides along its frame, to stay in sight. Those of nested frames would pile up.
  const topOf = (box: Box, parent: string | undefined): number =>
    parent ? box.y : Math.max(box.y, Math.min(view.box.y, box.y + box.height - framePadding.top));
  return (
    <div
      className="stage-cards"
      style={{ transform: `scale(${view.scale}) translate(${-view.box.x}px, ${-view.box.y}px)` }}
    >
      {onScreen(scene.routes.filter(({ flow }) => flow !== "plain")).map((route) => {
        const { x, y } = middleOf(route);
        return (
          <span
            key={`${route.from} ${route.to}`}
            className="edge-label"
            style={{ left: x, top: y }}
          >
            {route.flow}
          </span>
        );
      })}
      {onScreen(scene.cards).map((card) => {
        const { id, subject } = card;
        const look = looks.get(id);
        const status = subject.kind === "asset" ? props.statuses.get(subject.node.key) : undefined;
        return (
          look && (
            <CardView
              key={id}
              {...{ card, look, status }}
              density={scene.density}
              selected={props.selected.has(id)}
              emphasis={trace.ofCard(id)}
              active={id === props.activeId}
            />
          )
        );
      })}
      {onScreen(scene.frames).map(({ id, title, box, parent }) => (
        <div
          key={id}
          className="frame-head"
          style={{
            left: box.x,
            top: topOf(box, parent),
            width: box.width,
            height: framePadding.top,
          }}
        >
          <span style={{ width: Math.max(0, view.box.x - box.x) }} />
          <button
            className="frame-title"
            aria-label={`Fold ${title}`}
            onClick={(event) => {
              event.stopPropagation();
              props.onFold(id);
            }}
          >
            <Icon name="chevron-down" />
            {title}
          </button>
        </div>
      ))}
    </div>
  );
}
