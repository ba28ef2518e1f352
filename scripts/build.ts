/** Builds one bundle for each process into dist/. Arguments name the bundles; none means all. */
import { cpSync, rmSync, writeFileSync } from "node:fs";
import { bundles, copies } from "./build/bundles.ts";
import { thirdPartyNotices } from "./build/notices.ts";

// A VSIX holds its native half, which no bundle mentions.
const duckdbBinding = "node_modules/@duckdb/node-bindings";

const wanted = process.argv.slice(2);
const isWhole = wanted.length === 0;
const unknown = wanted.find((name) => !(name in bundles));
if (unknown) throw new Error(`${unknown} is not one of ${Object.keys(bundles).join(", ")}.`);
if (isWhole) rmSync("dist", { recursive: true, force: true });

for (const [from, to] of Object.entries(copies)) {
  cpSync(from, `dist/${to}`, { recursive: true, filter: (path) => !path.endsWith("__pycache__") });
}
const built = await Promise.all(
  Object.entries(bundles)
    .filter(([name]) => isWhole || wanted.includes(name))
    .map(([, bundle]) => bundle()),
);

if (isWhole) {
  const bundled = built.flat().flatMap(({ metafile }) => Object.keys(metafile?.inputs ?? {}));
  writeFileSync(
    "dist/third-party-notices.txt",
    thirdPartyNotices([...bundled, ...Object.keys(copies), duckdbBinding]),
  );
}
