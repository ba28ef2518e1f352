import type { Location, Position } from "vscode-languageserver";
import { Source } from "../analysis/syntax/source.ts";
import { dedent } from "../analysis/syntax/strings.ts";
import { fileOf } from "../features/core/server.ts";
import { filesOf, type Sources } from "./graphs.ts";
import { root, workspaceOf } from "./workspace.ts";

/** A workspace from sources in which `‸` is the cursor, and `«…»` marks what is expected. */
export async function marked(sources: Sources) {
  const files: Record<string, string> = {};
  const expected: string[] = [];
  let cursor: [string, Position] = ["", { line: 0, character: 0 }];
  for (const [name, written] of Object.entries(filesOf(sources))) {
    const [file, text] = [`${root}/${name}`, dedent(written)];
    const source = new Source(file, (files[name] = withoutMarkers(text)));
    const positionOf = (index: number) =>
      source.positionAt(withoutMarkers(text.slice(0, index)).length);
    if (text.includes("‸")) cursor = [file, positionOf(text.indexOf("‸"))];
    for (const { index, 0: match } of text.matchAll(/«[^»]*»/g)) {
      expected.push(
        placeName(file, { start: positionOf(index), end: positionOf(index + match.length) }),
      );
    }
  }
  return { workspace: await workspaceOf(files), cursor, expected: expected.sort() };
}

export function placeNames(locations: Location[]) {
  return locations.map(({ uri, range }) => placeName(fileOf(uri), range)).sort();
}

function placeName(file: string, { start, end }: Location["range"]) {
  return `${file}:${start.line}:${start.character}-${end.line}:${end.character}`;
}

const withoutMarkers = (text: string) => text.replace(/[«»‸]/g, "");
