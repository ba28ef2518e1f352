/** `bootstrap.js SCRIPT…` is how package.json starts a script, so that a fresh clone needs no set-up. */
import { runScript } from "./install/run-script.js";

runScript(process.argv.slice(2));
