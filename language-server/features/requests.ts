/** Ties each LSP request to the feature that answers it. */
import type { Position, TextDocumentPositionParams } from "vscode-languageserver";
import type { ServerRequests } from "../../common/protocol/language-server.ts";
import { completionsAt } from "./completion/completion.ts";
import { completeComponent } from "./completion/components.ts";
import { conditionHoverAt } from "./condition-hover.ts";
import { fileOf, type Providers, type Server } from "./core/server.ts";
import type { Statuses } from "./core/statuses.ts";
import { unlessCanceled } from "./core/yielding.ts";
import { hoverAt } from "./hover.ts";
import { lensesIn } from "./lenses/lenses.ts";
import { downstreamOf, hierarchyAt, upstreamOf } from "./navigation/hierarchy.ts";
import { definitionsAt, referencesAt } from "./navigation/references.ts";
import { symbolsMatching } from "./navigation/symbols.ts";
import { prepareRename } from "./rename/rename.ts";
import { addRenaming } from "./rename/request.ts";

export function addRequests(server: Server, statuses: Statuses, others: Providers[]): void {
  const { connection, workspace, options } = server;
  const own: Providers = {
    completion: (file, position) => [
      ...completionsAt(workspace, file, position),
      ...completeComponent(workspace, file, position),
    ],
    hover: (file, position) => hoverAt(workspace, statuses, file, position),
    definition: (file, position) => definitionsAt(workspace, file, position),
    lenses: (file) => lensesIn(workspace, statuses, options, file),
  };
  const providers = [own, ...others];
  const at = ({ textDocument, position }: TextDocumentPositionParams): [string, Position] => [
    fileOf(textDocument.uri),
    position,
  ];

  const canExplain = options.commands && options.canRun !== false;
  const explanation: ServerRequests["daglens/explanation"] = (subject) =>
    connection.sendRequest("daglens/explanation", subject);

  connection.onCompletion(
    unlessCanceled((request) =>
      providers.flatMap((each) => each.completion?.(...at(request)) ?? []),
    ),
  );
  connection.onDefinition(
    unlessCanceled((request) =>
      providers.flatMap((each) => each.definition?.(...at(request)) ?? []),
    ),
  );
  connection.onHover(
    unlessCanceled(
      (request) =>
        providers.map((each) => each.hover?.(...at(request))).find(Boolean) ??
        (canExplain ? conditionHoverAt(workspace, explanation, ...at(request)) : undefined),
    ),
  );
  connection.onCodeLens(
    unlessCanceled(({ textDocument }) =>
      options.commands
        ? providers.flatMap((each) => each.lenses?.(fileOf(textDocument.uri)) ?? [])
        : [],
    ),
  );
  connection.onReferences(
    unlessCanceled((request) =>
      referencesAt(workspace, ...at(request), request.context.includeDeclaration),
    ),
  );
  connection.onWorkspaceSymbol(unlessCanceled(({ query }) => symbolsMatching(workspace, query)));
  connection.languages.callHierarchy.onPrepare(
    unlessCanceled((request) => hierarchyAt(workspace, ...at(request))),
  );
  connection.languages.callHierarchy.onIncomingCalls(
    unlessCanceled(({ item }) => downstreamOf(workspace, item)),
  );
  connection.languages.callHierarchy.onOutgoingCalls(
    unlessCanceled(({ item }) => upstreamOf(workspace, item)),
  );
  connection.onPrepareRename(unlessCanceled((request) => prepareRename(workspace, ...at(request))));
  addRenaming(server);
}
