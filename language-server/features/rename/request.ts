/** Answers a rename request, and takes along what Daglens has saved under the asset's name. */
import {
  ErrorCodes,
  MessageType,
  RenameFile,
  ResponseError,
  ShowMessageNotification,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { locationId } from "../../../common/model/code-location.ts";
import type { Span } from "../../../common/model/span.ts";
import { baseName, isInside, partsBelow, resolvePath } from "../../../common/project/paths.ts";
import type { AssetRename, ServerNotifications } from "../../../common/protocol/language-server.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { fileOf, uriOf, type Move, type Server } from "../core/server.ts";
import { unlessCanceled } from "../core/yielding.ts";
import { renameAt } from "./rename.ts";

// A message has room for a few places. The log has them all.
const maxShownDoubts = 8;

export function addRenaming(server: Server): void {
  const { connection, workspace, saved } = server;
  // The editor may drop an edit after its preview, or undo it, so the source says when to follow.
  // Each entry is the rename that would come next: the one that was asked for, or its undoing.
  let awaited: AssetRename[] = [];
  server.onAnalysed(async () => {
    const landed = awaited.findLast((rename) => hasLanded(workspace, rename));
    if (!landed) return;
    awaited = [...awaited.filter((rename) => rename !== landed), reversed(landed)];
    saved.followRename(landed);
    await tell(server, "daglens/renamed", landed);
  });

  connection.onRenameRequest(
    unlessCanceled(async ({ textDocument, position, newName }) => {
      const outcome = renameAt(workspace, fileOf(textDocument.uri), position, newName);
      if (!outcome) return null;
      if ("refusal" in outcome)
        return new ResponseError(ErrorCodes.InvalidRequest, outcome.refusal);
      const { edit, notice, doubts, rename } = outcome;
      awaited = [
        ...awaited.filter(({ from, to }) => from !== rename.from || to !== rename.to),
        rename,
      ];
      await show(server, MessageType.Info, notice);
      if (doubts.length > 0) await showDoubts(server, rename.from, doubts);
      const moves = saved.presetMoves(rename);
      if (server.canRenameFiles && moves.length > 0) return withMoves(edit, moves);
      for (const { from, to } of moves)
        await show(server, MessageType.Warning, `To keep its presets, rename ${from} to ${to}.`);
      return edit;
    }),
  );
}

function show({ connection }: Server, type: MessageType, message: string): Promise<void> {
  return connection.sendNotification(ShowMessageNotification.type, { type, message });
}

async function tell<Method extends keyof ServerNotifications>(
  { connection, options }: Server,
  method: Method,
  parameters: ServerNotifications[Method],
): Promise<void> {
  if (options.commands) await connection.sendNotification(method, parameters);
}

function showDoubts(server: Server, key: AssetKey, spans: Span[]): Promise<void> {
  const lines = spans.map(({ file, start }) => `${file}:${start.line + 1}`);
  server.connection.console.info([`These may also mean ${key}:`, ...lines].join("\n"));
  if (server.options.commands) return tell(server, "daglens/renameDoubts", { key, spans });
  const shown = lines.slice(0, maxShownDoubts).map(baseName).join(", ");
  const more = lines.length - maxShownDoubts;
  const rest = more > 0 ? `, and ${more} more in the language server's log` : "";
  const message = `Check these lines, which may also mean ${key}: ${shown}${rest}.`;
  return show(server, MessageType.Warning, message);
}

/** The moves come first, since VS Code does not save a file that it edits and then moves. */
function withMoves({ changes = {} }: WorkspaceEdit, moves: Move[]): WorkspaceEdit {
  return {
    documentChanges: [
      ...moves.map(({ from, to }) => RenameFile.create(uriOf(from), uriOf(to))),
      ...Object.entries(changes).map(([uri, edits]) =>
        TextDocumentEdit.create({ uri: uriOf(moved(fileOf(uri), moves)), version: null }, edits),
      ),
    ],
  };
}

function moved(file: string, moves: Move[]): string {
  const move = moves.find(({ from }) => isInside(from, file));
  return move ? resolvePath(move.to, partsBelow(move.from, file).join("/")) : file;
}

function hasLanded(workspace: Workspace, { locations, from, to }: AssetRename): boolean {
  const ids = locations.map(locationId);
  return workspace.locations.some(
    ({ location, repository: { assetsByKey } }) =>
      ids.includes(locationId(location)) && assetsByKey.has(to) && !assetsByKey.has(from),
  );
}

function reversed(rename: AssetRename): AssetRename {
  const ops = rename.ops.map(([from, to]): [string, string] => [to, from]);
  return { ...rename, from: rename.to, to: rename.from, ops };
}
