import { useEffect, useMemo, useRef, type PointerEvent, type ReactNode } from "react";
import { grown, type Box, type Point } from "./layout/geometry.ts";
import { paintMinimap, type Painting } from "./paint.ts";
import type { View } from "./use-camera.ts";

const maxSize = { width: 168, height: 112 };

/** The whole scene in small, with the part on screen outlined. A click or a drag goes there. */
export function Minimap(props: {
  painting: Painting;
  onScreen: Box;
  onGo: (point: Point) => void;
}): ReactNode {
  const { painting, onScreen } = props;
  const canvas = useRef<HTMLCanvasElement>(null);
  const view = useMemo<View>(() => {
    const { bounds } = painting.scene;
    const box = grown(bounds, Math.max(bounds.width, bounds.height) / 20);
    return { box, scale: Math.min(maxSize.width / box.width, maxSize.height / box.height) };
  }, [painting.scene]);
  useEffect(() => {
    if (canvas.current) paintMinimap(canvas.current, painting, view);
  }, [painting, view]);

  const { box, scale } = view;
  const go = (event: PointerEvent): void => {
    if (event.buttons !== 1) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    const { left, top } = event.currentTarget.getBoundingClientRect();
    props.onGo({
      x: box.x + (event.clientX - left) / scale,
      y: box.y + (event.clientY - top) / scale,
    });
  };
  return (
    <div
      className="minimap"
      role="img"
      aria-label="Minimap"
      style={{ width: box.width * scale, height: box.height * scale }}
      onPointerDown={go}
      onPointerMove={go}
    >
      <canvas ref={canvas} />
      <div
        style={{
          left: (onScreen.x - box.x) * scale,
          top: (onScreen.y - box.y) * scale,
          width: onScreen.width * scale,
          height: onScreen.height * scale,
        }}
      />
    </div>
  );
}
