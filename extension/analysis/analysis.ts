/** The language client: the graphs that the server reads, and the history that it is told. */
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  TransportKind,
  type CloseHandlerResult,
} from "vscode-languageclient/node";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { TriggerStatus } from "../../common/model/trigger.ts";
import type {
  AnalysedLocation,
  ClientNotifications,
  InitializationOptions,
  ServerNotifications,
} from "../../common/protocol/language-server.ts";
import { Crashes } from "../feedback/crashes.ts";
import { notify, showLog, wayOut } from "../workbench/messages.ts";
import { Owner } from "../workbench/owner.ts";

const debugPort = 6009;

export class Analysis extends Owner {
  /** Undefined until the first analysis ends. */
  locations: AnalysedLocation[] | undefined;

  private readonly changed = this.own(new vscode.EventEmitter<AnalysedLocation[]>());
  readonly onChanged = this.changed.event;

  private readonly client: LanguageClient;
  private readonly crashes = new Crashes();
  /** The latest news on each subject, since a restarted server must hear it all again. */
  private readonly news = new Map<string, () => void>();

  constructor(dist: vscode.Uri, log: vscode.LogOutputChannel) {
    super();
    this.client = this.createClient(dist, log);
    this.client.onNotification(
      "daglens/locations",
      ({ locations }: ServerNotifications["daglens/locations"]) => {
        this.locations = locations;
        this.changed.fire(locations);
      },
    );
    this.client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) for (const send of this.news.values()) send();
    });
    // The server learns at its start whether lenses may run code.
    this.own(vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()));
  }

  async start(): Promise<void> {
    // The client reports a failed start itself.
    await this.client.start().catch(() => undefined);
  }

  async stop(): Promise<void> {
    // A server that does not answer is killed, which is as good.
    if (this.client.isRunning()) await this.client.stop().catch(() => undefined);
  }

  async restart(): Promise<void> {
    if (this.client.state === State.Starting) await this.start();
    await this.stop();
    await this.start();
  }

  locationsIn(root: string): CodeLocation[] {
    return (this.locations ?? []).flatMap(({ location }) =>
      location.root === root ? location : [],
    );
  }

  graph(location: CodeLocation): Graph | undefined {
    const id = locationId(location);
    return this.locations?.find((analysed) => locationId(analysed.location) === id)?.graph;
  }

  tellSnapshot(location: CodeLocation, graph: Graph): void {
    this.tell(locationId(location), "daglens/snapshot", { location, graph });
  }

  tellStatuses(root: string, assets: AssetStatus[]): void {
    this.tell(root, "daglens/statuses", { root, assets });
  }

  tellInterpreter(root: string, python: string): void {
    this.tell(`interpreter ${root}`, "daglens/interpreter", { root, python });
  }

  tellTriggers(triggers: TriggerStatus[]): void {
    this.tell("triggers", "daglens/triggers", { triggers });
  }

  private tell<Method extends keyof ClientNotifications>(
    subject: string,
    method: Method,
    parameters: ClientNotifications[Method],
  ): void {
    const send = (): void =>
      void this.client.sendNotification(method, parameters).catch(() => undefined);
    this.news.set(subject, send);
    if (this.client.isRunning()) send();
  }

  private createClient(dist: vscode.Uri, log: vscode.LogOutputChannel): LanguageClient {
    const module = vscode.Uri.joinPath(dist, "language-server.js").fsPath;
    const run = { module, transport: TransportKind.ipc };
    const debug = { ...run, options: { execArgv: [`--inspect=${debugPort}`] } };
    return new LanguageClient(
      "daglens",
      "Daglens",
      { run, debug },
      {
        documentSelector: ["python", "yaml"].map((language) => ({ scheme: "file", language })),
        initializationOptions: (): InitializationOptions => ({
          commands: true,
          canRun: vscode.workspace.isTrusted,
        }),
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => this.crashed(),
        },
      },
    );
  }

  private crashed(): CloseHandlerResult {
    const response = this.crashes.record(Date.now());
    if (response === "give-up") {
      const restart = wayOut("Restart", "daglens.restartLanguageServer");
      notify("error", "The Daglens language server keeps stopping.", restart, showLog);
      return { action: CloseAction.DoNotRestart, handled: true };
    }
    if (response === "restart-and-tell") {
      notify("warning", "The Daglens language server stopped, and was restarted.", showLog);
    }
    return { action: CloseAction.Restart, handled: true };
  }
}
