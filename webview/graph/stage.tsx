/** The pannable picture. Only cards that are on screen and large enough to read become elements. */
import {
  useLayoutEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from "react";
import type { Statuses } from "../extension-link/live.ts";
import { useSize } from "../parts/use-size.ts";
import { Icon, IconButton } from "../toolkit.tsx";
import { CardView, domId } from "./card-view.tsx";
import type { Card } from "./diagram.ts";
import { centreOf, contains, overlap } from "./layout/geometry.ts";
import { Minimap } from "./minimap.tsx";
import { neighbour } from "./neighbour.ts";
import { cardScale, paintStage, type Painting } from "./paint.ts";
import { middleOf, type Placed } from "./scene.ts";
import { useCamera } from "./use-camera.ts";

/** A request to bring a frame or card, or else everything, into view. */
export interface Aim {
  at?: string;
}

interface StageProps {
  painting: Painting;
  statuses: Statuses;
  selected: ReadonlySet<string>;
  aim: Aim | undefined;
  onSelect: (card: Card | undefined, add: boolean) => void;
  onOpen: (card: Card) => void;
  onFold: (frame: string) => void;
}

const zoomStep = 1.4;

export function Stage(props: StageProps): ReactNode {
  const { painting, selected, aim } = props;
  const { scene, appearances } = painting;
  const [element, setElement] = useState<HTMLElement | null>(null);
  const size = useSize(element);
  const [view, camera] = useCamera(element, size);
  const [activeId, setActiveId] = useState<string>();

  // Until the user moves it, the view keeps to its aim as the tab is resized or the graph grows.
  const honoured = useRef<{ aim: Aim; extent: string }>(undefined);
  useLayoutEffect(() => {
    if (!aim || size.width === 0) return;
    const extent = [size.width, scene.bounds.width, scene.bounds.height].join();
    const last = honoured.current;
    if (aim === last?.aim && (extent === last.extent || !camera.isAtRest())) return;
    honoured.current = { aim, extent };
    const target = [...scene.frames, ...scene.cards].find(({ id }) => id === aim.at);
    // A target is shown with all around it, if that leaves it readable.
    const fits = Math.min(size.width / scene.bounds.width, size.height / scene.bounds.height) > 0.6;
    camera.fit(target && !fits ? target.box : scene.bounds);
  }, [aim, scene, camera, size]);

  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) paintStage(canvas.current, painting, view, selected);
  }, [painting, view, selected]);

  function cardAt(event: MouseEvent): Placed<Card> | undefined {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const x = view.box.x + (event.clientX - left) / view.scale;
    const y = view.box.y + (event.clientY - top) / view.scale;
    return scene.cards.find(({ box }) => overlap(box, { x, y, width: 0, height: 0 }));
  }

  function onClick(event: MouseEvent): void {
    const card = cardAt(event);
    element?.focus();
    setActiveId(card?.id);
    if (card?.subject.kind === "folded" && !adds(event)) props.onOpen(card);
    else props.onSelect(card, adds(event));
    if (card && view.scale < cardScale) camera.centreOn(centreOf(card.box), 1);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== element || event.ctrlKey || event.metaKey || event.altKey) return;
    const active = scene.cards.find(({ id }) => id === activeId);
    const next = neighbour(scene.cards, active, event.key);
    if (next) {
      setActiveId(next.id);
      if (!contains(view.box, next.box) || view.scale < cardScale)
        camera.centreOn(centreOf(next.box), 0.8);
    } else if (event.key === "Enter" && active) props.onOpen(active);
    else if (event.key === " " && active) props.onSelect(active, true);
    else if (event.key === "Escape") props.onSelect(undefined, false);
    else if (event.key === "+" || event.key === "=") camera.zoomBy(zoomStep);
    else if (event.key === "-") camera.zoomBy(1 / zoomStep);
    else if (event.key === "0") camera.fit(scene.bounds);
    else return;
    event.preventDefault();
  }

  const readable = <Item extends Placed<object>>(items: Item[]): Item[] =>
    view.scale < cardScale ? [] : items.filter(({ box }) => overlap(box, view.box));
  return (
    <div className="stage">
      <div
        ref={setElement}
        className="stage-surface"
        role="listbox"
        aria-label="Graph"
        aria-multiselectable
        aria-activedescendant={activeId && domId(activeId)}
        tabIndex={0}
        onClick={onClick}
        onDoubleClick={(event) => {
          const card = cardAt(event);
          if (card && card.subject.kind !== "folded") props.onOpen(card);
        }}
        onKeyDown={onKeyDown}
      >
        <canvas ref={canvas} />
        <div
          className="stage-cards"
          style={{
            transform: `scale(${view.scale}) translate(${-view.box.x}px, ${-view.box.y}px)`,
          }}
        >
          {readable(scene.frames).map(({ id, title, box }) => (
            <button
              key={id}
              className="frame-title"
              aria-label={`Fold ${title}`}
              style={{ left: box.x, top: box.y, maxWidth: box.width }}
              onClick={(event) => {
                event.stopPropagation();
                props.onFold(id);
              }}
            >
              <Icon name="chevron-down" />
              {title}
            </button>
          ))}
          {readable(scene.routes.filter(({ flow }) => flow !== "plain")).map((route) => {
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
          {readable(scene.cards).map((card) => {
            const { id, subject } = card;
            const appearance = appearances.get(id);
            const status =
              subject.kind === "asset" ? props.statuses.get(subject.node.key) : undefined;
            return (
              appearance && (
                <CardView
                  key={id}
                  {...{ card, appearance, status }}
                  selected={selected.has(id)}
                  active={id === activeId}
                />
              )
            );
          })}
        </div>
      </div>
      <div className="stage-zoom">
        <IconButton icon="zoom-in" label="Zoom in" onPress={() => camera.zoomBy(zoomStep)} />
        <IconButton icon="zoom-out" label="Zoom out" onPress={() => camera.zoomBy(1 / zoomStep)} />
        <IconButton
          icon="screen-full"
          label="Fit to view"
          onPress={() => camera.fit(scene.bounds)}
        />
      </div>
      {!contains(view.box, scene.bounds) && (
        <Minimap painting={painting} onScreen={view.box} onGo={camera.centreOn} />
      )}
    </div>
  );
}

function adds({ ctrlKey, metaKey, shiftKey }: MouseEvent): boolean {
  return ctrlKey || metaKey || shiftKey;
}
