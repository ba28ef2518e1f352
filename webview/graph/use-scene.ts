import { useEffect, useMemo, useRef, useState } from "react";
import type { Diagram } from "./diagram.ts";
import type { Placement, Request, Style } from "./layout/shape.ts";
import { measureIn } from "./measure.ts";
import type { Aim } from "./opening.ts";
import { sceneOf, shapeOf, type Scene } from "./scene.ts";

const workerUrl = URL.createObjectURL(
  new Blob([LAYOUT_WORKER_SOURCE], { type: "text/javascript" }),
);

interface SceneState {
  /** The last finished one, which stays on show while the next is laid out. */
  scene?: Scene;
  pending: boolean;
  error?: string;
}

/**
 * Lays out in a worker, and only when the shape or the wishes have changed. The style is chosen once
 * for each aim, so that no edit turns the picture.
 */
export function useScene(
  diagram: Diagram,
  font: string,
  wishes: Omit<Request, "shape"> | undefined,
  aim: Aim,
): SceneState {
  const shape = useMemo(() => JSON.stringify(shapeOf(diagram, measureIn(font))), [diagram, font]);
  const wished = wishes && JSON.stringify(wishes);
  const [result, setResult] = useState<{
    shape: string;
    wished: string;
    placement?: Placement;
    error?: string;
  }>();
  const chosen = useRef<Style>(undefined);
  useEffect(() => {
    chosen.current = undefined;
  }, [aim]);
  useEffect(() => {
    if (wished === undefined) return;
    // One worker for each layout, since ending it is the only way to stop one that is out of date.
    const worker = new Worker(workerUrl);
    worker.onmessage = ({ data }: MessageEvent<Placement>) => {
      if (data.boxes.size > 0) chosen.current = { flow: data.flow, density: data.density };
      setResult({ shape, wished, placement: data });
    };
    worker.onerror = ({ message }) => setResult({ shape, wished, error: message });
    const request = { ...chosen.current, ...(JSON.parse(wished) as object) };
    worker.postMessage({ ...request, shape: JSON.parse(shape) as unknown });
    return () => worker.terminate();
  }, [shape, wished]);

  const current = result?.shape === shape && result.wished === wished ? result : undefined;
  const fresh = useMemo(
    () => current?.placement && sceneOf(diagram, current.placement),
    [diagram, current],
  );
  const [last, setLast] = useState(fresh);
  if (fresh && fresh !== last) setLast(fresh);
  return { scene: fresh ?? last, pending: !current, error: current?.error };
}
