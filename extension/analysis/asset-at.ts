import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import type { Focus } from "../../common/protocol/webview.ts";

export interface Cursor {
  file: string;
  line: number;
  textOf: (line: number) => string;
}

/**
 * The asset whose definition the cursor is in or below, or else the file's first. A check counts
 * as its asset, and so does a component. The graph only places names, so decorators are found in the text.
 */
export function assetAt(locations: AnalysedLocation[], cursor: Cursor): Focus | undefined {
  const definitions = locations
    .flatMap(({ location, graph }) =>
      [...graph.assets, ...graph.checks].flatMap((definition) => {
        const component = "key" in definition ? definition.component : undefined;
        const span = [definition.span, component].find((each) => each?.file === cursor.file);
        if (!span) return [];
        const asset = "key" in definition ? definition.key : definition.asset;
        return [{ line: span.start.line, focus: { location, asset } }];
      }),
    )
    .sort((a, b) => a.line - b.line);

  const above = definitions.findLast(({ line }) => line <= cursor.line);
  const below = definitions.find(({ line }) => line > cursor.line);
  if (!above || (below && isOnDecorator(cursor, above.line, below.line))) return below?.focus;
  // A factory puts many assets on one line, and the first stands for them.
  return definitions.find(({ line }) => line === above.line)?.focus;
}

function isOnDecorator(cursor: Cursor, previousName: number, nextName: number): boolean {
  for (let line = nextName - 1; line > previousName; line--) {
    const text = cursor.textOf(line).trim();
    if (text === "") return false;
    if (line <= cursor.line && text.startsWith("@")) return true;
  }
  return false;
}
