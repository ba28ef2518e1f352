/** Panning and zooming: drag or scroll to pan, and pinch or Ctrl-scroll to zoom. */
import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform, type D3ZoomEvent, type ZoomTransform } from "d3-zoom";
import { useEffect, useEffectEvent, useMemo, useRef, useState } from "react";
import type { Box, Point, Size } from "./layout/geometry.ts";

interface Camera {
  /** The one move that is not the user's. */
  open: (centre: Point, scale: number) => void;
  /** Zooms in too, if the scale is below `minScale`. */
  centreOn: (point: Point, minScale?: number) => void;
  zoomBy: (factor: number) => void;
}

export interface View {
  scale: number;
  /** The part of the scene that is on screen. */
  box: Box;
}

export function useCamera(
  element: HTMLElement | null,
  size: Size,
  onMoved: () => void,
): [View, Camera] {
  const [transform, setTransform] = useState(zoomIdentity);
  const [behaviour] = useState(() =>
    zoom<HTMLElement, unknown>()
      .scaleExtent([0.002, 2])
      .clickDistance(4)
      .filter((event: MouseEvent) => (event.type === "wheel" ? zooms(event) : event.button === 0))
      // A pinch comes in small steps and a wheel in large ones.
      .wheelDelta(({ deltaY }: WheelEvent) => -Math.max(-30, Math.min(30, deltaY)) / 80)
      .on("zoom", (event: D3ZoomEvent<HTMLElement, unknown>) => setTransform(event.transform)),
  );
  const isOpening = useRef(false);
  const report = useEffectEvent(() => isOpening.current || onMoved());
  useEffect(() => {
    if (!element) return;
    behaviour.on("zoom.report", () => report());
    const stage = select(element).call(behaviour).on("dblclick.zoom", null);
    stage.on("wheel.pan", (event: WheelEvent) => {
      if (zooms(event)) return;
      const { k } = zoomTransform(element);
      behaviour.translateBy(stage, -event.deltaX / k, -event.deltaY / k);
    });
    return () => void stage.on(".zoom .pan", null);
  }, [element, behaviour]);

  const camera = useMemo<Camera>(() => {
    const show = ({ x, y }: Point, scaleFor: (stage: HTMLElement) => number): void => {
      if (!element) return;
      const middle = zoomIdentity.translate(element.clientWidth / 2, element.clientHeight / 2);
      behaviour.transform(select(element), middle.scale(scaleFor(element)).translate(-x, -y));
    };
    return {
      open: (centre, scale) => {
        isOpening.current = true;
        show(centre, () => scale);
        isOpening.current = false;
      },
      centreOn: (point, minScale = 0) => show(point, (e) => Math.max(minScale, zoomTransform(e).k)),
      zoomBy: (factor) => element && behaviour.scaleBy(select(element), factor),
    };
  }, [element, behaviour]);
  return [useMemo(() => viewOf(transform, size), [transform, size]), camera];
}

function zooms({ ctrlKey, metaKey }: MouseEvent): boolean {
  return ctrlKey || metaKey;
}

function viewOf({ x, y, k }: ZoomTransform, { width, height }: Size): View {
  return { scale: k, box: { x: -x / k, y: -y / k, width: width / k, height: height / k } };
}
