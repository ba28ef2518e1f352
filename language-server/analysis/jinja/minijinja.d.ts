/** The package declares no types for the file that joins its WebAssembly to JavaScript. */
declare module "minijinja-js/dist/bundler/minijinja_js_bg.js" {
  import { Environment as Declared } from "minijinja-js/dist/web/minijinja_js.js";

  export class Environment extends Declared {
    /** Lets go of it, so that nothing frees it later. */
    __destroy_into_raw(): number;
  }
  export function __wbg_set_wasm(exports: WebAssembly.Exports): void;
}
