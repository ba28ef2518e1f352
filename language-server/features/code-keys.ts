/** Tells the extension each location's code keys, whenever an edit has changed them. */
import { DidChangeWatchedFilesNotification } from "vscode-languageserver";
import { packInSteps, type CodeKeys, type PackedCodeKeys } from "../../common/model/code-key.ts";
import { locationId } from "../../common/model/code-location.ts";
import { baseName } from "../../common/project/paths.ts";
import type { Server } from "./core/server.ts";
import { runYielding } from "./core/yielding.ts";

// Nobody waits for keys as for a diagnostic, so an edit is heard almost at once.
const sliceMs = 2;

export const watchedSuffixes = [".py", ".sql", ".yaml", ".yml", ".json", ".toml", ".msgpack"];

export function codeKeySender(
  { connection, workspace, options }: Server,
  canWatch: boolean,
): (superseded: AbortSignal) => Promise<void> {
  const sent = new Map<string, { keys: CodeKeys; text: string }>();
  const watched = new Set(watchedSuffixes);

  /** A key may hold a file of any type, such as a CSV or a template. */
  async function watch(files: Iterable<string>): Promise<void> {
    const endings = [...files].map((file) => /\.?\w*$/.exec(baseName(file))?.[0] ?? "");
    const fresh = [...new Set(endings)].filter((ending) => ending && !watched.has(ending));
    if (!canWatch || fresh.length === 0) return;
    for (const ending of fresh) watched.add(ending);
    const watchers = fresh.map((ending) => ({ globPattern: `**/*${ending}` }));
    await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers });
  }

  return async (superseded) => {
    // Other editors have nothing to do with them.
    if (!options.commands) return;
    for (const analysis of workspace.locations) {
      const { location } = analysis;
      const keys = await runYielding(analysis.findCodeKeys(), superseded, sliceMs);
      if (!keys) return;
      const last = sent.get(locationId(location));
      if (last?.keys === keys) continue;
      const message = await runYielding(messageOf(keys), superseded, sliceMs);
      if (!message) return;
      const { packed, text } = message;
      sent.set(locationId(location), { keys, text });
      if (text === last?.text) continue;
      await connection.sendNotification("daglens/codeKeys", { location, keys: packed });
      await watch(keys.files);
    }
  };
}

/** An edit is heard between the long steps, and before the connection writes the keys out again. */
function* messageOf(keys: CodeKeys): Generator<void, { packed: PackedCodeKeys; text: string }> {
  const packed = yield* packInSteps(keys);
  let text = "";
  for (const field of Object.values(packed)) {
    text += JSON.stringify(field);
    yield;
  }
  return { packed, text };
}
