/** Builds one bundle for each process into dist/. Arguments name the bundles; none means all. */
import { cpSync, rmSync } from "node:fs";
import { bundles, copies } from "./bundles.ts";

const wanted = process.argv.slice(2);
if (wanted.length === 0) rmSync("dist", { recursive: true, force: true });

for (const [from, to] of Object.entries(copies)) {
  cpSync(from, `dist/${to}`, { recursive: true, filter: (path) => !path.endsWith("__pycache__") });
}
await Promise.all(
  Object.entries(bundles)
    .filter(([name]) => wanted.length === 0 || wanted.includes(name))
    .map(([, bundle]) => bundle()),
);
