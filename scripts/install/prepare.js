/** npm runs this after `npm ci`, before `npm pack`, and in its clone of a git URL. It builds. */
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { runScript } from "./run-script.js";

// For a git URL, npm runs this twice. The first time, it is only installing dependencies.
if (!process.env._PACOTE_NO_PREPARE_) {
  undoLinkToClone();
  runScript(["scripts/build.ts"]);
}

/**
 * With `--global`, npm installs a git URL's dependencies globally by mistake. That puts a link to
 * its temporary clone where the package is about to be unpacked, and leaves a dead command.
 */
function undoLinkToClone() {
  const { npm_config_global: isGlobal, npm_config_global_prefix: prefix = "" } = process.env;
  const clone = realpathSync(".");
  if (isGlobal !== "true" || !/[\\/]_cacache[\\/]tmp[\\/]git-clone/.test(clone)) return;
  const place = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "daglens");
  const isLink = lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || realpathSync(place) !== clone) return;
  unlinkSync(place);
  mkdirSync(place);
}
