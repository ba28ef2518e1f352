/** npm runs this after `npm ci`, before `npm pack`, and in its clone of a git URL. It builds. */
import { cpSync, lstatSync, mkdirSync, readdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { runScript } from "./run-script.js";

// For a git URL, npm runs this twice. The first time, it is only installing dependencies.
if (!process.env._PACOTE_NO_PREPARE_) {
  const place = undoLinkToClone();
  runScript(["scripts/build.ts"]);
  if (place && !process.exitCode) restoreBindings(place);
}

/**
 * With `--global`, npm installs a git URL's dependencies globally by mistake. That puts a link to
 * its temporary clone where the package is about to be unpacked, and leaves a dead command.
 * Returns that place, if it had such a link.
 */
function undoLinkToClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix = "" } = process.env;
  const clone = realpathSync(".");
  if (isGlobal !== "true" || !/[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(clone)) return undefined;
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "daglens");
  const isLink = lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || realpathSync(place) !== clone) return undefined;
  unlinkSync(place);
  mkdirSync(place);
  return place;
}

/**
 * The link has also replaced DuckDB's binding, which npm had unpacked there. The clone has the same one.
 * @param {string} place
 */
function restoreBindings(place) {
  const scope = join("node_modules", "@duckdb");
  for (const name of readdirSync(scope).filter((each) => each.startsWith("node-bindings-")))
    cpSync(join(scope, name), join(place, scope, name), { recursive: true });
}
