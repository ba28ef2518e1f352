/** Finds the mistakes in a folder, by the rules that the editor shows. No code is run. */
import type { Span } from "../../common/model/span.ts";
import type { ProjectProblem } from "../../common/project/declared.ts";
import { isInside } from "../../common/project/paths.ts";
import { spanOf } from "../../language-server/analysis/syntax/source.ts";
import type { Workspace } from "../../language-server/analysis/workspace.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { checkWorkspace } from "../../language-server/rules/check-workspace.ts";
import type { Diagnostic } from "../../language-server/rules/core/finding.ts";
import type { SessionPlace } from "../connection/session.ts";
import { fetchSnapshots } from "../graph/read.ts";
import { Snapshots } from "../graph/snapshots.ts";

export { severities, type Severity } from "../../language-server/rules/core/registry.ts";
export type { Diagnostic } from "../../language-server/rules/core/finding.ts";

export interface FolderCheck {
  hasDefinitions: boolean;
  diagnostics: Diagnostic[];
  /** Project files that do not parse. */
  problems: ProjectProblem[];
  /** Syntax errors are Python's to report, but silence about such a file would pass for approval. */
  unread: { span: Span; reason: string }[];
  lineOf: (file: string, line: number) => string;
}

export async function checkFolder(
  folder: string,
  place: Omit<SessionPlace, "root">,
): Promise<FolderCheck> {
  const snapshots = new Snapshots();
  const workspace = await openWorkspace({
    folders: [folder],
    completeGraph: snapshots.completeGraph,
  });
  // The last load has the schemas of the libraries' components.
  const withComponents = workspace.locations.filter(({ components }) => components.length > 0);
  await fetchSnapshots(
    snapshots,
    withComponents.map(({ location }) => location),
    place,
  );
  return checkOpenFolder(workspace, folder);
}

/** Reports on one folder or file of a workspace. */
export function checkOpenFolder(workspace: Workspace, folder: string): FolderCheck {
  const { sources, diagnostics } = checkWorkspace(workspace);
  const modules = workspace.locations.flatMap((analysis) => [...analysis.modules().values()]);
  return {
    hasDefinitions: workspace.locations.length > 0,
    diagnostics: diagnostics.filter(({ span }) => isInside(folder, span.file)),
    problems: workspace.problems,
    unread: modules
      .flatMap(({ unit }) => unit.gaps)
      .map(({ at, reason }) => ({ span: spanOf(at), reason })),
    lineOf: (file, line) => sources.line(file, line),
  };
}
