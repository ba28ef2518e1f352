import { useEffect, useMemo, useState } from "react";
import type { Diagram } from "./diagram.ts";
import type { Flow, Placement } from "./layout/shape.ts";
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

/** Lays out in a worker, and only when the diagram's shape has changed. */
export function useScene(diagram: Diagram, flow: Flow): SceneState {
  const shape = useMemo(() => JSON.stringify(shapeOf(diagram, flow)), [diagram, flow]);
  const [result, setResult] = useState<{ shape: string; placement?: Placement; error?: string }>();
  useEffect(() => {
    // One worker for each layout, since ending it is the only way to stop one that is out of date.
    const worker = new Worker(workerUrl);
    worker.onmessage = ({ data }: MessageEvent<Placement>) => setResult({ shape, placement: data });
    worker.onerror = ({ message }) => setResult({ shape, error: message });
    worker.postMessage(shape);
    return () => worker.terminate();
  }, [shape]);

  const current = result?.shape === shape ? result : undefined;
  const fresh = useMemo(
    () => current?.placement && sceneOf(diagram, flow, current.placement),
    [diagram, flow, current],
  );
  const [last, setLast] = useState(fresh);
  if (fresh && fresh !== last) setLast(fresh);
  return { scene: fresh ?? last, pending: !current, error: current?.error };
}
