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
import { locationId } from "../../../common/model/code-location.ts";
import { spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { fileOf, uriOf, type AssetRename, type Server } from "../core/server.ts";
import { unlessCanceled } from "../core/yielding.ts";
import { lineName } from "./doubts.ts";
import { renameAt } from "./rename.ts";

// A message has room for a few places. The log has them all.
const maxShownDoubts = 8;

export function addRenaming(server: Server): void {
  const { connection, workspace, saved } = server;
  const show = (type: MessageType, message: string): Promise<void> =>
    connection.sendNotification(ShowMessageNotification.type, { type, message });
  // The editor may drop an edit after its preview, or undo it, so the source says when to follow.
  let awaited: AssetRename | undefined;
  server.onAnalysed(() => {
    if (awaited && hasLanded(workspace, awaited)) {
      const landed = awaited;
      awaited = reversed(landed);
      saved.followRename(landed);
    }
    return Promise.resolve();
  });

  connection.onRenameRequest(
    unlessCanceled(async ({ textDocument, position, newName }) => {
      const outcome = renameAt(workspace, fileOf(textDocument.uri), position, newName);
      if (!outcome) return null;
      if ("refusal" in outcome)
        return new ResponseError(ErrorCodes.InvalidRequest, outcome.refusal);
      const { edit, notice, doubts, rename } = outcome;
      awaited = rename;
      await show(MessageType.Info, notice);
      if (doubts.length > 0) {
        const paths = doubts.map((at) => `${at.source.file}:${spanOf(at).start.line + 1}`);
        connection.console.info([`These may also mean ${rename.from}:`, ...paths].join("\n"));
        await show(MessageType.Warning, describeDoubts(rename, doubts));
      }
      const moves = saved.presetMoves(rename);
      if (server.canRenameFiles && moves.length > 0) return withMoves(edit, moves);
      for (const { from, to } of moves)
        await show(MessageType.Warning, `To keep its presets, rename ${from} to ${to}.`);
      return edit;
    }),
  );
}

function describeDoubts({ from }: AssetRename, doubts: Place[]): string {
  const shown = doubts.slice(0, maxShownDoubts).map(lineName).join(", ");
  const more = doubts.length - maxShownDoubts;
  const rest = more > 0 ? `, and ${more} more in the language server's log` : "";
  return `Check these lines, which may also mean ${from}: ${shown}${rest}.`;
}

function withMoves(
  { changes = {} }: WorkspaceEdit,
  moves: { from: string; to: string }[],
): WorkspaceEdit {
  return {
    documentChanges: [
      ...Object.entries(changes).map(([uri, edits]) =>
        TextDocumentEdit.create({ uri, version: null }, edits),
      ),
      ...moves.map(({ from, to }) => RenameFile.create(uriOf(from), uriOf(to))),
    ],
  };
}

function hasLanded({ locations }: Workspace, { location, from, to }: AssetRename): boolean {
  const home = locations.find((each) => locationId(each.location) === locationId(location));
  const keys = home?.repository.assetsByKey;
  return !!keys && keys.has(to) && !keys.has(from);
}

function reversed(rename: AssetRename): AssetRename {
  const ops = new Map([...rename.ops].map(([from, to]) => [to, from]));
  return { ...rename, from: rename.to, to: rename.from, ops };
}
