/** Loads DuckDB's native binding: beside the bundle in a VSIX, and else where npm has put it. */
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { binaryPlatform } from "../../client/system.ts";
import { bindingPackage } from "./binding-package.ts";

function load(): unknown {
  const packed = join(import.meta.dirname, "duckdb", "duckdb.node");
  const name = bindingPackage(binaryPlatform());
  try {
    return createRequire(import.meta.url)(existsSync(packed) ? packed : `${name}/duckdb.node`);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    console.error(
      code === "MODULE_NOT_FOUND"
        ? `${name} is not installed. Install Daglens again, with its optional dependencies.`
        : message,
    );
    process.exit(1);
  }
}

export const binding = load();
