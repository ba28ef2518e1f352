/** The pannable picture, with its mouse and keys. */
import {
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from "react";
import { useSize } from "../parts/use-size.ts";
import { IconButton } from "../toolkit.tsx";
import type { Live } from "./card-appearance.ts";
import { domId } from "./card-view.tsx";
import { idsIn, type Card } from "./diagram.ts";
import { centreOf, contains, overlap } from "./layout/geometry.ts";
import { Minimap } from "./minimap.tsx";
import { neighbour } from "./neighbour.ts";
import { openingOf, readingScale, type Aim } from "./opening.ts";
import { hasElements, paintStage, type Painting } from "./paint.ts";
import type { Placed } from "./scene.ts";
import { StageElements } from "./stage-elements.tsx";
import { CardFacts, Legend } from "./stage-strip.tsx";
import { neighboursBy, traceOf } from "./trace.ts";
import { useCamera } from "./use-camera.ts";

interface StageProps {
  root: string;
  painting: Painting;
  live: Live;
  selected: ReadonlySet<string>;
  /** While there is one, the view keeps to it as the graph changes. */
  aim: Aim | undefined;
  onMoved: () => void;
  onFit: () => void;
  onSelect: (ids: string[], add: boolean) => void;
  onOpen: (card: Card) => void;
  onFold: (frame: string) => void;
  onIsolate: (card: Card) => void;
}

export const stripHeight = 28;
const zoomStep = 1.4;
// Below this, a card that is clicked or reached by a key is zoomed in on.
const faintScale = 0.45;

export function Stage(props: StageProps): ReactNode {
  const { painting, live, aim, onSelect, onIsolate } = props;
  const { scene, looks } = painting;
  const [element, setElement] = useState<HTMLElement | null>(null);
  const size = useSize(element);
  const [view, camera] = useCamera(element, size, props.onMoved);
  const [activeId, setActiveId] = useState<string>();
  const [pointedId, setPointedId] = useState<string>();
  const byId = useMemo(
    () => new Map<string | undefined, Placed<Card>>(scene.cards.map((card) => [card.id, card])),
    [scene],
  );
  // An unfolded frame hands the keyboard on to its first card.
  const active =
    byId.get(activeId) ?? scene.cards.find(({ parent }) => activeId && parent === activeId);
  const pointed = byId.get(pointedId);

  const selected = useMemo(() => {
    const isSelected = (card: Card): boolean => idsIn(card).every((id) => props.selected.has(id));
    return new Set(scene.cards.filter(isSelected).map(({ id }) => id));
  }, [scene, props.selected]);
  const neighbours = useMemo(() => neighboursBy(scene.routes), [scene]);
  const trace = useMemo(
    () => traceOf(neighbours, selected, pointed?.id),
    [neighbours, selected, pointed],
  );

  const honoured = useRef<{ aim: Aim; extent: string }>(undefined);
  useLayoutEffect(() => {
    const extent = Object.values(scene.bounds).join();
    const last = honoured.current;
    if (!aim || size.width === 0 || (aim === last?.aim && extent === last.extent)) return;
    honoured.current = { aim, extent };
    const { centre, scale } = openingOf(scene, aim, size);
    camera.open(centre, scale);
  }, [aim, scene, camera, size]);

  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) paintStage(canvas.current, painting, view, { selected, trace });
  }, [painting, view, selected, trace]);

  function cardAt(event: MouseEvent): Placed<Card> | undefined {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const x = view.box.x + (event.clientX - left) / view.scale;
    const y = view.box.y + (event.clientY - top) / view.scale;
    return scene.cards.find(({ box }) => overlap(box, { x, y, width: 0, height: 0 }));
  }

  // A first click may move the picture, so the second of a double click is not looked up again.
  const clicked = useRef<Card>(undefined);
  function onClick(event: MouseEvent): void {
    if (event.detail > 1) return;
    const card = (clicked.current = cardAt(event));
    element?.focus();
    setActiveId(card?.id);
    if (card?.subject.kind === "folded" && !adds(event)) return props.onOpen(card);
    onSelect(card ? idsIn(card) : [], adds(event));
    if (card && view.scale < faintScale) camera.centreOn(centreOf(card.box), readingScale);
  }

  function fold(frame: string): void {
    // A title that was pressed is about to go, and would take the focus with it.
    element?.focus();
    clicked.current = undefined;
    setActiveId(frame);
    props.onFold(frame);
  }

  function nextCard({ key, shiftKey }: KeyboardEvent): Placed<Card> | undefined {
    if (!active) {
      const inSight = scene.cards.filter(({ box }) => contains(view.box, box));
      return neighbour(inSight.length > 0 ? inSight : scene.cards, undefined, key);
    }
    if (!shiftKey) return neighbour(scene.cards, active, key);
    const joined = [...neighbours.upstream(active.id), ...neighbours.downstream(active.id)];
    return neighbour(
      joined.flatMap((id) => byId.get(id) ?? []),
      active,
      key,
    );
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.target !== element || event.ctrlKey || event.metaKey || event.altKey) return;
    const next = nextCard(event);
    if (next) {
      setActiveId(next.id);
      setPointedId(next.id);
      if (!contains(view.box, next.box) || view.scale < faintScale)
        camera.centreOn(centreOf(next.box), readingScale);
    } else if (event.key === "Enter" && active) props.onOpen(active);
    else if (event.key === " " && active) onSelect(idsIn(active), true);
    else if (event.key === "Backspace" && active?.parent) fold(active.parent);
    else if (event.key === "Escape") {
      onSelect([], false);
      setPointedId(undefined);
    } else if (event.key === "+" || event.key === "=") camera.zoomBy(zoomStep);
    else if (event.key === "-") camera.zoomBy(1 / zoomStep);
    else if (event.key === "0") props.onFit();
    else return;
    event.preventDefault();
  }

  const only = selected.size === 1 ? byId.get([...selected][0]) : undefined;
  const described = pointed ?? only;
  const look = described && looks.get(described.id);
  const canIsolate = described === only && only?.subject.kind === "asset";
  return (
    <>
      <div
        ref={setElement}
        className="stage-surface"
        role="listbox"
        aria-label="Graph"
        aria-multiselectable
        aria-activedescendant={active && domId(active.id)}
        tabIndex={0}
        onClick={onClick}
        onDoubleClick={() => {
          const card = clicked.current;
          if (card && card.subject.kind !== "folded") props.onOpen(card);
        }}
        onPointerMove={(event) => event.buttons === 0 && setPointedId(cardAt(event)?.id)}
        onPointerLeave={() => setPointedId(undefined)}
        onBlur={() => setPointedId(undefined)}
        onKeyDown={onKeyDown}
      >
        <canvas ref={canvas} />
        {hasElements(scene, view) && (
          <StageElements
            {...{ painting, view, selected, trace }}
            statuses={live.statuses}
            activeId={active?.id}
            onFold={fold}
          />
        )}
      </div>
      <div className="stage-strip" style={{ height: stripHeight }}>
        {look ? (
          <CardFacts
            {...{ look, neighbours }}
            root={props.root}
            repository={live.branch?.repository}
            card={described}
            onIsolate={canIsolate ? () => onIsolate(only) : undefined}
          />
        ) : (
          <Legend cards={scene.cards} live={live} onSelect={(ids) => onSelect(ids, false)} />
        )}
        <IconButton icon="zoom-in" label="Zoom in" onPress={() => camera.zoomBy(zoomStep)} />
        <IconButton icon="zoom-out" label="Zoom out" onPress={() => camera.zoomBy(1 / zoomStep)} />
        <IconButton icon="screen-full" label="Fit to view" onPress={props.onFit} />
      </div>
      {!contains(view.box, scene.bounds) && (
        <Minimap painting={painting} onScreen={view.box} onGo={camera.centreOn} />
      )}
    </>
  );
}

function adds({ ctrlKey, metaKey, shiftKey }: MouseEvent): boolean {
  return ctrlKey || metaKey || shiftKey;
}
