/** How a diagram is being looked at: what is folded, what the camera is to show, and in how much room. */
import { useState } from "react";
import type { Diagram } from "./diagram.ts";
import type { Size } from "./layout/geometry.ts";
import type { Aim } from "./opening.ts";

interface Outlook {
  topic: string;
  folded: ReadonlySet<string>;
  aim: Aim;
  /** The size of the stage that the layout is made for. */
  stage: Size;
  /** Once the user has moved the camera, a resized tab leaves the picture as it is. */
  moved: boolean;
}

interface Controls {
  /** Shows the diagram afresh, in the room that there is now. */
  reopen: (aim: Aim, folded?: ReadonlySet<string>) => void;
  onMoved: () => void;
}

// A larger graph opens on its groups, which can be read, and not on specks.
const maxUnfolded = 120;
// The bar for a selection may take more lines, which must not move a card from under the mouse.
const barSlack = 120;

export function useOutlook(
  topic: string,
  diagram: Diagram,
  stage: Size,
  selected: ReadonlySet<string>,
): Outlook & Controls {
  const first = (): Outlook => {
    const isLarge = diagram.cards.length > maxUnfolded && diagram.frames.length > 1;
    const folded = isLarge ? allFrames(diagram) : new Set<string>();
    // A filter keeps the one selected card in sight.
    const only = selected.size === 1 ? diagram.cards.find(({ id }) => selected.has(id)) : undefined;
    if (only?.parent) folded.delete(only.parent);
    return { topic, folded, aim: { at: only?.id }, stage, moved: false };
  };
  const [outlook, setOutlook] = useState(first);
  const isResized =
    stage.width > 0 &&
    (stage.width !== outlook.stage.width ||
      Math.abs(stage.height - outlook.stage.height) > (selected.size > 0 ? barSlack : 0));
  if (outlook.topic !== topic) setOutlook(first());
  else if (isResized && !outlook.moved) setOutlook({ ...outlook, stage, aim: { ...outlook.aim } });
  return {
    ...outlook,
    reopen: (aim, folded = outlook.folded) =>
      setOutlook({ topic, folded, aim, stage, moved: false }),
    onMoved: () => setOutlook((last) => (last.moved ? last : { ...last, moved: true })),
  };
}

export function allFrames({ frames }: Diagram): Set<string> {
  return new Set(frames.map(({ id }) => id));
}
