/** Runs in a web worker, so that a large graph never freezes the page. */
import { layOut } from "./layout.ts";
import type { Request } from "./shape.ts";

onmessage = ({ data }: MessageEvent<Request>) => postMessage(layOut(data));
