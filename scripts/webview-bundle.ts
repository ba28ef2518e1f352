import { build, type BuildOptions } from "esbuild";

export async function buildWebview(shared: BuildOptions): Promise<void> {
  await build({ ...shared, entryPoints: { webview: "webview/main.tsx" } });
}
