/** One diagram with its controls: folding, style and export. */
import { useMemo, useState, type ReactNode } from "react";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { openAsset, openSource } from "../extension-link/actions.ts";
import { extension } from "../extension-link/connection.ts";
import { Loading, Placeholder } from "../parts/notice.tsx";
import { useSize } from "../parts/use-size.ts";
import { toggled } from "../plain/toggled.ts";
import { IconButton } from "../toolkit.tsx";
import { lookOf, type Live } from "./card-appearance.ts";
import { fold, idsIn, type Card, type Diagram } from "./diagram.ts";
import type { Style } from "./layout/shape.ts";
import { roomIn } from "./opening.ts";
import { usePalette } from "./palette.ts";
import { Stage, stripHeight } from "./stage.tsx";
import { svgOf } from "./svg.ts";
import { allFrames, useOutlook } from "./use-outlook.ts";
import { useScene } from "./use-scene.ts";

export function DiagramView(props: {
  location: CodeLocation;
  diagram: Diagram;
  /** Changes when the user asks for another diagram, as opposed to editing this one. */
  topic: string;
  name: string;
  live: Live;
  /** Never holds a folded frame, only the cards inside it. */
  selected: ReadonlySet<string>;
  onSelect: (ids: ReadonlySet<string>) => void;
  onIsolate: (card: Card) => void;
  controls: ReactNode;
  banners: ReactNode;
  empty: ReactNode;
  footer: ReactNode;
}): ReactNode {
  const { location, diagram, live, selected, onSelect } = props;
  const [element, setElement] = useState<HTMLElement | null>(null);
  const { width, height } = useSize(element);
  const stage = { width, height: height - stripHeight };
  const outlook = useOutlook(props.topic, diagram, stage, selected);
  const { folded, aim, reopen } = outlook;
  const [style, setStyle] = useState<Style>();

  const shown = useMemo(() => fold(diagram, folded), [diagram, folded]);
  const palette = usePalette();
  const wishes = outlook.stage.width > 0 ? { ...style, room: roomIn(outlook.stage) } : undefined;
  const { scene, pending, error } = useScene(shown, palette.font, wishes, aim);
  const painting = useMemo(() => {
    const looks = new Map(scene?.cards.map((card) => [card.id, lookOf(card, live)]));
    return scene && { scene, looks, palette };
  }, [scene, live, palette]);

  function select(ids: string[], add: boolean): void {
    const next = new Set(add ? selected : []);
    const change = ids.every((id) => next.has(id)) ? "delete" : "add";
    for (const id of ids) next[change](id);
    onSelect(next);
  }

  const toggleFrame = (id: string): void => reopen({ at: id }, toggled(folded, id));

  function open({ id, subject }: Card): void {
    switch (subject.kind) {
      case "folded":
        return toggleFrame(id);
      case "asset":
        return openAsset(location, subject.node.key, subject.node.asset.span);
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
        {...{ painting, live, selected }}
        root={location.root}
        aim={pending || outlook.moved ? undefined : aim}
        onMoved={outlook.onMoved}
        onFit={() => reopen({ whole: true })}
        onSelect={select}
        onOpen={open}
        onFold={toggleFrame}
        onIsolate={props.onIsolate}
      />
    );
  }

  const { flow = "right", density = "detailed" } = scene ?? {};
  const restyle = (change: Partial<Style>): void => {
    setStyle({ flow, density, ...change });
    reopen({});
  };
  const turned = flow === "right" ? "down" : "right";
  const isCompact = density === "compact";
  const disabled = !painting || diagram.cards.length === 0;
  return (
    <main className="page" aria-busy={pending}>
      <div className="toolbar graph-toolbar">
        {props.controls}
        <div className="toolbar">
          <IconButton
            icon="check-all"
            label="Select all shown"
            disabled={disabled}
            onPress={() => select(diagram.cards.flatMap(idsIn), false)}
          />
          {diagram.frames.length > 0 && (
            <>
              <IconButton
                icon="collapse-all"
                label="Fold all"
                onPress={() => reopen({}, allFrames(diagram))}
              />
              <IconButton
                icon="expand-all"
                label="Unfold all"
                onPress={() => reopen({}, new Set())}
              />
            </>
          )}
          <IconButton
            icon={isCompact ? "unfold" : "fold"}
            label={isCompact ? "Show details on the cards" : "Show only names on the cards"}
            disabled={disabled}
            onPress={() => restyle({ density: isCompact ? "detailed" : "compact" })}
          />
          <IconButton
            icon={`arrow-${turned}`}
            label={turned === "down" ? "Lay out from top to bottom" : "Lay out from left to right"}
            disabled={disabled}
            onPress={() => restyle({ flow: turned })}
          />
          <IconButton
            icon="desktop-download"
            label="Export as SVG"
            disabled={disabled}
            onPress={() =>
              painting && void extension.saveSvg({ name: props.name, svg: svgOf(painting) })
            }
          />
        </div>
      </div>
      {props.banners}
      <div ref={setElement} className="stage">
        {content()}
      </div>
      {props.footer}
    </main>
  );
}
