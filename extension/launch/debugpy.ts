import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import type { Debugging } from "../../common/protocol/runtime.ts";

/** Prefers the debugpy that the Python Debugger extension brings, so that none need be installed. */
export function debugging(): Debugging {
  const extension = vscode.extensions.getExtension("ms-python.debugpy");
  const libraries = extension && join(extension.extensionPath, "bundled", "libs");
  return libraries && existsSync(join(libraries, "debugpy")) ? { debugpy: libraries } : {};
}
