/** Rewrites the generated files: references in docs/, and the worker's refusal codes. Each is a file snapshot of a unit test. */
import { run } from "./setup/checkout.ts";

run(process.execPath, "node_modules/vitest/vitest.mjs", "run", "--project", "unit", "--update");
