declare module "*.css";

/** Filled in by scripts/build/webview.ts. */
declare const LAYOUT_WORKER_SOURCE: string;

/** VS Code gives this to every webview. It may be called once. */
declare function acquireVsCodeApi(): {
  postMessage(message: unknown): void;
  getState(): unknown;
  setState(state: unknown): void;
};
