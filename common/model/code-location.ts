/** Where a set of definitions is loaded from: the meaning of Dagster's -f, -m, -d and -a flags. */

export type CodeTarget =
  | { kind: "file"; path: string }
  | { kind: "module"; name: string }
  | { kind: "package"; name: string }
  | { kind: "defs-module"; name: string };

/** All paths are absolute. */
export interface CodeLocation {
  name: string;
  /**
   * The folder in which one would start Dagster: steps run in it, and it holds `.env` and
   * `dagster.yaml`. Locations with the same root are one project, with one runner and history.
   */
  root: string;
  /** Goes first on the import path. */
  workingDirectory: string;
  target: CodeTarget;
  attribute?: string;
  /** An interpreter that the project's own files name for this location. */
  python?: string;
}

/** Equal for two locations that load the same definitions, whatever they are named. */
export function locationId({ workingDirectory, target, attribute }: CodeLocation): string {
  const source = target.kind === "file" ? target.path : target.name;
  return JSON.stringify([workingDirectory, source, attribute ?? null]);
}
