/** The workspace's graphs, as the extension gets them. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import type { Analysis } from "../analysis/analysis.ts";
import { spanOf } from "../analysis/syntax/source.ts";
import type { Workspace } from "../analysis/workspace.ts";

export function analysedLocations(workspace: Workspace): AnalysedLocation[] {
  return workspace.locations.map((analysis) => {
    const { location, graph } = analysis;
    const brokenFiles = workspace.texts.brokenFiles().filter((file) => analysis.imports(file));
    const brokenAssets = brokenFiles.flatMap((file) => assetsAtFlaw(workspace, analysis, file));
    return { location, graph, brokenFiles, brokenAssets };
  });
}

function assetsAtFlaw(workspace: Workspace, { repository }: Analysis, file: string): AssetKey[] {
  const flaw = workspace.texts.current(file)?.flaw;
  if (!flaw) return [];
  // A parser notices an error late, so where the text was last edited says more.
  const at = workspace.parsed(file)?.source.editedPlace() ?? flaw.at;
  return repository.assets
    .filter(({ spec, definition }) => {
      const whole = definition?.fn?.node ?? spec.call.at;
      return (
        whole.source.file === file &&
        spanOf(whole).start.line <= spanOf(at).start.line &&
        spanOf(at).start.line <= spanOf(whole).end.line
      );
    })
    .map(({ key }) => key);
}
