/** One diagram with its controls: folding, direction, selection and export. */
import { useMemo, useState, type ReactNode } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { openAsset, openSource } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import type { Statuses } from "../extension-link/live.ts";
import { Loading, Placeholder } from "../parts/notice.tsx";
import { toggled } from "../plain/toggled.ts";
import { IconButton } from "../toolkit.tsx";
import { bestFlow } from "./best-flow.ts";
import { cardAppearance } from "./card-appearance.ts";
import { cardsAmong, fold, type Card, type Diagram } from "./diagram.ts";
import type { Flow } from "./layout/shape.ts";
import { usePalette } from "./palette.ts";
import { Stage, type Aim } from "./stage.tsx";
import { svgOf } from "./svg.ts";
import { useScene } from "./use-scene.ts";

// A larger graph opens on its groups, which can be read, and not on specks.
const maxUnfolded = 120;
const barsHeight = 90;

export function DiagramView(props: {
  location: CodeLocation;
  diagram: Diagram;
  /** Changes when the user asks for another diagram, as opposed to editing this one. */
  topic: string;
  name: string;
  statuses: Statuses;
  controls: ReactNode;
  banners: ReactNode;
  empty: ReactNode;
  footer: (selected: Card[], clear: () => void) => ReactNode;
}): ReactNode {
  const { diagram, statuses, topic } = props;
  const [chosenFlow, setFlow] = useState<Flow>();
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const [folding, setFolding] = useState(() => firstFolding(topic, diagram));
  if (folding.topic !== topic) setFolding(firstFolding(topic, diagram));
  const { folded, aim } = folding;
  const flow = chosenFlow ?? folding.flow;
  const refold = (frames: ReadonlySet<string>, at?: string): void =>
    setFolding({ ...folding, folded: frames, aim: { at } });

  const shown = useMemo(() => fold(diagram, folded), [diagram, folded]);
  const { scene, pending, error } = useScene(shown, flow);
  const palette = usePalette();
  const painting = useMemo(() => {
    const appearances = new Map(
      scene?.cards.map((card) => [card.id, cardAppearance(card, statuses)]),
    );
    return scene && { scene, appearances, palette };
  }, [scene, statuses, palette]);

  function select(card: Card | undefined, add: boolean): void {
    if (card) setSelected(toggled(add ? selected : new Set(), card.id));
    else if (!add) setSelected(new Set());
  }

  function open({ id, subject }: Card): void {
    switch (subject.kind) {
      case "folded":
        return refold(toggled(folded, id), id);
      case "asset":
        return openAsset(props.location, subject.node.key, subject.node.asset.span);
      case "op":
        return openSource(subject.op.span);
      case "opaque":
        return openSource(subject.opaque.span);
    }
  }

  function content(): ReactNode {
    if (diagram.cards.length === 0) return props.empty;
    if (error !== undefined) {
      return (
        <Placeholder icon="error" tone="bad" title="This graph could not be laid out">
          <p>{error}. Fold its groups or filter it, to try with less.</p>
        </Placeholder>
      );
    }
    if (!painting) return <Loading>Laying out the graph…</Loading>;
    return (
      <Stage
        {...{ painting, statuses, selected }}
        aim={pending ? undefined : aim}
        onSelect={select}
        onOpen={open}
        onFold={(frame) => refold(toggled(folded, frame), frame)}
      />
    );
  }

  const turned = flow === "right" ? "down" : "right";
  return (
    <main className="page" aria-busy={pending}>
      <div className="toolbar graph-toolbar">
        {props.controls}
        <div className="toolbar">
          <IconButton
            icon="check-all"
            label="Select all shown"
            onPress={() => setSelected(new Set(diagram.cards.map(({ id }) => id)))}
          />
          {diagram.frames.length > 0 && (
            <>
              <IconButton
                icon="collapse-all"
                label="Fold all"
                onPress={() => refold(allFrames(diagram))}
              />
              <IconButton icon="expand-all" label="Unfold all" onPress={() => refold(new Set())} />
            </>
          )}
          <IconButton
            icon={`arrow-${turned}`}
            label={turned === "down" ? "Lay out from top to bottom" : "Lay out from left to right"}
            onPress={() => {
              setFlow(turned);
              refold(folded);
            }}
          />
          <IconButton
            icon="desktop-download"
            label="Export as SVG"
            disabled={!painting}
            onPress={() =>
              painting && void extension.saveSvg({ name: props.name, svg: svgOf(painting) })
            }
          />
        </div>
      </div>
      {props.banners}
      {content()}
      {props.footer(cardsAmong(shown, selected), () => setSelected(new Set()))}
    </main>
  );
}

interface Folding {
  topic: string;
  folded: ReadonlySet<string>;
  /** Chosen once for each topic, so that no edit turns the picture. */
  flow: Flow;
  aim: Aim;
}

function firstFolding(topic: string, diagram: Diagram): Folding {
  const room = { width: innerWidth, height: innerHeight - barsHeight };
  if (diagram.cards.length <= maxUnfolded)
    return { topic, folded: new Set(), flow: bestFlow(diagram, room), aim: {} };
  // The layout of a large graph wraps, so it fits either way.
  const flow = room.width < room.height ? "down" : "right";
  return {
    topic,
    folded: diagram.frames.length > 1 ? allFrames(diagram) : new Set(),
    flow,
    aim: {},
  };
}

function allFrames({ frames }: Diagram): Set<string> {
  return new Set(frames.map(({ id }) => id));
}
