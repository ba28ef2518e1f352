/** Runs in a web worker, so that a large graph never freezes the page. */
import { layOut } from "./layout.ts";
import type { Shape } from "./shape.ts";

onmessage = ({ data }: MessageEvent<string>) => postMessage(layOut(JSON.parse(data) as Shape));
