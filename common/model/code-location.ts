/** Where a set of definitions is loaded from: the meaning of Dagster's -f, -m, -d and -a flags. */
import * as z from "zod/mini";

export const CodeTarget = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("file"), path: z.string() }),
  z.object({ kind: z.literal("module"), name: z.string() }),
  z.object({ kind: z.literal("package"), name: z.string() }),
  z.object({ kind: z.literal("defs-module"), name: z.string() }),
]);
export type CodeTarget = z.infer<typeof CodeTarget>;

/** All paths are absolute. */
export const CodeLocation = z.object({
  name: z.string(),
  /**
   * The folder in which one would start Dagster: steps run in it, and it holds `.env` and
   * `dagster.yaml`. Locations with the same root are one project, with one runner.
   */
  root: z.string(),
  /** Goes first on the import path. */
  workingDirectory: z.string(),
  target: CodeTarget,
  attribute: z.optional(z.string()),
  /** An interpreter that the project's own files name for this location. */
  python: z.optional(z.string()),
});
export type CodeLocation = z.infer<typeof CodeLocation>;

/** Equal for two locations that load the same definitions, whatever they are named. */
export function locationId({ workingDirectory, target, attribute }: CodeLocation): string {
  const source = target.kind === "file" ? target.path : target.name;
  return JSON.stringify([workingDirectory, source, attribute ?? null]);
}
