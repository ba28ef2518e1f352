/** The LSP shell: keeps the workspace in step with the editor, and hands requests to features. */
import {
  CodeLensRefreshRequest,
  DidChangeWatchedFilesNotification,
  TextDocuments,
  TextDocumentSyncKind,
  WatchKind,
  type Connection,
  type InitializeParams,
  type ServerCapabilities,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { AssetStatus } from "../common/model/asset-status.ts";
import { locationId, type CodeLocation } from "../common/model/code-location.ts";
import type { Graph } from "../common/model/graph.ts";
import type {
  ClientNotifications,
  InitializationOptions,
} from "../common/protocol/language-server.ts";
import type { Reading } from "./analysis/reading.ts";
import type { Workspace } from "./analysis/workspace.ts";
import { codeKeySender, watchedSuffixes } from "./features/code-keys.ts";
import { fileOf, openFolders, type SavedLaunches, type Server } from "./features/core/server.ts";
import { Statuses } from "./features/core/statuses.ts";
import { addDiagnostics } from "./features/diagnostics/publish.ts";
import { analysedLocations } from "./features/locations.ts";
import { addRequests } from "./features/requests.ts";
import { openWorkspace } from "./open.ts";

// Sending a large graph costs more than analysing an edit, so it waits for a pause in typing.
const graphDelayMs = 150;
// A checkout is reported in several messages, and is worth one analysis.
const diskDelayMs = 50;
const maxWaitMs = 2_000;

const capabilities: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  codeLensProvider: {},
  codeActionProvider: true,
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  completionProvider: { triggerCharacters: ['"', "'", "."] },
  workspaceSymbolProvider: true,
  callHierarchyProvider: true,
  renameProvider: { prepareProvider: true },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

/** Gives the server what source cannot tell. `app/language-server` has the two that there are. */
export interface Application {
  completeGraph: (reading: Reading) => Graph;
  saved: SavedLaunches;
  onStarted(server: ServerControls): void;
}

export interface ServerControls {
  workspace: Workspace;
  /** Called after each edit, saved or not. */
  onEdited(listener: () => void): void;
  locations(): CodeLocation[];
  /** `completeGraph` would now give another graph for this location. */
  redraw(location: CodeLocation): void;
  setStatuses(root: string, assets: AssetStatus[]): void;
}

export function serve(connection: Connection, application: Application): void {
  connection.onInitialize(async (client) => {
    await start(connection, client, application);
    return { capabilities, serverInfo: { name: "Daglens" } };
  });
  connection.listen();
}

async function start(
  connection: Connection,
  client: InitializeParams,
  application: Application,
): Promise<void> {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- simple editors send only this
  let uris = client.workspaceFolders?.map(({ uri }) => uri) ?? [client.rootUri ?? []].flat();
  const workspace = await openWorkspace({
    folders: openFolders(uris.filter(isFile)),
    completeGraph: application.completeGraph,
  });
  const documents = new TextDocuments(TextDocument);
  const statuses = new Statuses();
  const listeners: ((superseded: AbortSignal) => Promise<void>)[] = [];
  const server: Server = {
    connection,
    workspace,
    options: (client.initializationOptions ?? {}) as InitializationOptions,
    saved: application.saved,
    canRenameFiles:
      !!client.capabilities.workspace?.workspaceEdit?.resourceOperations?.includes("rename"),
    openFiles: () => documents.keys().filter(isFile).map(fileOf),
    onAnalysed: (listener) => listeners.push(listener),
  };
  addRequests(server, statuses, [addDiagnostics(server)]);

  const { codeLens, didChangeWatchedFiles, workspaceFolders } = client.capabilities.workspace ?? {};
  const refreshLenses = (): void => {
    if (codeLens?.refreshSupport) connection.sendRequest(CodeLensRefreshRequest.type).catch(ignore);
  };
  let sent = "";
  let round = new AbortController();
  const sendCodeKeys = codeKeySender(server, !!didChangeWatchedFiles?.dynamicRegistration);
  const publish = debounced(connection, graphDelayMs, async () => {
    const locations = analysedLocations(workspace);
    const text = JSON.stringify(locations);
    if (text !== sent) {
      sent = text;
      connection.sendNotification("daglens/locations", { locations }).catch(ignore);
      refreshLenses();
    }
    await sendCodeKeys(round.signal);
  });
  const analyse = debounced(connection, 0, async () => {
    const { signal } = round;
    for (const listener of listeners) await listener(signal);
    // Last, so that the time of a slow check is not taken for a pause in typing.
    if (!signal.aborted) publish();
  });
  const changed = (): void => {
    round.abort();
    round = new AbortController();
    analyse();
  };
  const setText = (uri: string, text: string | undefined): void => {
    if (!isFile(uri)) return;
    workspace.setText(fileOf(uri), text);
    changed();
  };
  const touched = new Set<string>();
  const readTouched = debounced(connection, diskDelayMs, () => {
    const files = [...touched];
    touched.clear();
    workspace.changedOnDisk(files);
    changed();
  });
  const changedOnDisk = (uris: string[]): void => {
    for (const uri of uris.filter(isFile)) touched.add(fileOf(uri));
    readTouched();
  };

  documents.onDidChangeContent(({ document }) => setText(document.uri, document.getText()));
  documents.onDidClose(({ document }) => setText(document.uri, undefined));
  // An editor that watches no files still tells of those that it makes itself.
  documents.onDidSave(({ document }) => changedOnDisk([document.uri]));
  documents.listen(connection);
  connection.onDidChangeWatchedFiles(({ changes }) => changedOnDisk(changes.map(({ uri }) => uri)));

  const controls: ServerControls = {
    workspace,
    onEdited: (listener) => server.onAnalysed(() => Promise.resolve(listener())),
    locations: () => workspace.locations.map(({ location }) => location),
    redraw(location) {
      for (const analysis of workspace.locations) {
        if (locationId(analysis.location) !== locationId(location)) continue;
        analysis.redraw();
        // A load brings the schemas that components are checked against.
        if (analysis.components.length > 0) changed();
      }
      publish();
    },
    setStatuses(root, assets) {
      statuses.replace(root, assets);
      refreshLenses();
    },
  };
  application.onStarted(controls);
  connection.onNotification(
    "daglens/interpreter",
    ({ root, python }: ClientNotifications["daglens/interpreter"]) => {
      workspace.interpreters.set(root, python);
      changed();
    },
  );
  connection.onNotification(
    "daglens/statuses",
    ({ root, assets }: ClientNotifications["daglens/statuses"]) =>
      controls.setStatuses(root, assets),
  );
  connection.onNotification(
    "daglens/starting",
    ({ launches }: ClientNotifications["daglens/starting"]) => {
      statuses.starting = launches;
      refreshLenses();
    },
  );
  connection.onNotification(
    "daglens/triggers",
    ({ triggers }: ClientNotifications["daglens/triggers"]) => {
      statuses.triggers = triggers;
      refreshLenses();
    },
  );

  connection.onInitialized(() => {
    if (didChangeWatchedFiles?.dynamicRegistration) {
      // The second pattern is for a folder that is moved or deleted whole, with no event for its files.
      const watchers = [
        {
          globPattern: `**/{*${watchedSuffixes.join(",*")},.env,.gitignore,.dbtignore}`,
        },
        { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
      ];
      connection.client
        .register(DidChangeWatchedFilesNotification.type, { watchers })
        .catch(ignore);
    }
    if (workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = uris.filter((uri) => !removed.some((folder) => folder.uri === uri));
        uris = [...kept, ...added.map(({ uri }) => uri)];
        workspace.folders = openFolders(uris.filter(isFile));
        changed();
      });
    }
    changed();
  });
}

const isFile = (uri: string): boolean => uri.startsWith("file:");

/** For messages to an editor that may have gone. Its connection reports that itself. */
const ignore = (): undefined => undefined;

/**
 * Does the work once calls have paused, or have gone on for `maxWaitMs`, as when a run keeps writing
 * files. A fault in it is logged, and costs only that turn.
 */
function debounced(
  connection: Connection,
  delayMs: number,
  work: () => Promise<void> | void,
): () => void {
  let timer: NodeJS.Timeout | undefined;
  let since: number | undefined;
  return () => {
    since ??= Date.now();
    if (Date.now() - since > maxWaitMs) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      since = undefined;
      (async () => work())().catch((error: unknown) => {
        connection.console.error((error as Error).stack ?? String(error));
      });
    }, delayMs);
  };
}
