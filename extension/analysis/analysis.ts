/** Keeps a language server going: the graphs that it reads, and the history that it is told. */
import * as vscode from "vscode";
import { Crashes } from "../../app/connection/crashes.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { Impact } from "../../common/model/impact.ts";
import type { TriggerStatus } from "../../common/model/trigger.ts";
import type { ConditionOf } from "../../common/protocol/automation.ts";
import type {
  AnalysedLocation,
  AssetRename,
  ClientNotifications,
  ImpactQuestion,
  ServerNotifications,
  ServerRequests,
  SnapshotNews,
  StartingLaunch,
} from "../../common/protocol/language-server.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import { notify, showLog, wayOut } from "../workbench/messages.ts";
import { Owner } from "../workbench/owner.ts";
import { setting } from "../workbench/settings.ts";
import { LanguageServer } from "./language-server.ts";
import { showDoubts, stayFirstToRename } from "./renaming.ts";

export class Analysis extends Owner {
  /** Undefined until the first analysis ends. */
  locations: AnalysedLocation[] | undefined;

  /** Answers the server's hovers. What knows the answer is built later, on top of this. */
  explanationOf: ServerRequests["daglens/explanation"] = () => Promise.resolve(undefined);

  private readonly changed = this.own(new vscode.EventEmitter<AnalysedLocation[]>());
  readonly onChanged = this.changed.event;

  private readonly renamed = this.own(new vscode.EventEmitter<AssetRename>());
  readonly onRenamed = this.renamed.event;

  private readonly keysChanged = this.own(
    new vscode.EventEmitter<ServerNotifications["daglens/codeKeys"]>(),
  );
  readonly onKeysChanged = this.keysChanged.event;

  private readonly impactOutdated = this.own(new vscode.EventEmitter<void>());
  readonly onImpactOutdated = this.impactOutdated.event;

  /** Resolves when the first analysis ends, or when it is clear that none will. */
  private readonly first = Promise.withResolvers<undefined>();

  private readonly dist: vscode.Uri;
  private readonly log: vscode.LogOutputChannel;
  private server: LanguageServer | undefined;
  private readonly crashes = new Crashes();
  /** The latest news on each subject, since a restarted server must hear it all again. */
  private readonly news = new Map<string, () => void>();

  constructor(dist: vscode.Uri, log: vscode.LogOutputChannel) {
    super();
    this.dist = dist;
    this.log = log;
    // The server learns at its start whether lenses may run code.
    this.own(vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()));
    this.own(
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("daglens.baseRevision")) this.impactOutdated.fire();
      }),
    );
    this.own(stayFirstToRename(() => this.server));
  }

  async start(): Promise<void> {
    const server: LanguageServer = new LanguageServer(this.dist, this.log, () => this.died(server));
    this.server = server;
    server.onNotification(
      "daglens/locations",
      ({ locations }: ServerNotifications["daglens/locations"]) => {
        if (server !== this.server) return;
        this.locations = locations;
        this.changed.fire(locations);
        this.first.resolve(undefined);
      },
    );
    server.onNotification("daglens/codeKeys", (news: ServerNotifications["daglens/codeKeys"]) => {
      if (server === this.server) this.keysChanged.fire(news);
    });
    server.onNotification("daglens/impactOutdated", () => this.impactOutdated.fire());
    server.onNotification("daglens/renameDoubts", showDoubts);
    server.onNotification("daglens/renamed", (rename: AssetRename) => this.renamed.fire(rename));
    server.onRequest(
      "daglens/explanation",
      async (subject: ConditionOf) => (await this.explanationOf(subject)) ?? null,
    );
    try {
      await server.start();
      for (const send of this.news.values()) send();
      this.impactOutdated.fire();
    } catch {
      this.died(server);
    }
  }

  async stop(): Promise<void> {
    const { server } = this;
    this.server = undefined;
    // A server that is still starting, or does not answer, is killed, which is as good.
    await server?.stop().catch(() => undefined);
  }

  async restart(): Promise<void> {
    await this.stop();
    if (!this.server) await this.start();
  }

  /** For a key or a click, which may come before the source has been read. */
  async awaitLocations(): Promise<CodeLocation[]> {
    const progress = { location: vscode.ProgressLocation.Window, title: "Reading Dagster code" };
    if (!this.locations) await vscode.window.withProgress(progress, () => this.first.promise);
    return (this.locations ?? []).map(({ location }) => location);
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

  async impact(root: string): Promise<Outcome<Impact> | undefined> {
    if (!vscode.workspace.isTrusted || !this.server?.isRunning()) return undefined;
    const question: ImpactQuestion = { root, revision: setting(root, "baseRevision") || undefined };
    return this.server.sendRequest("daglens/impact", question);
  }

  sendSnapshot(news: SnapshotNews): void {
    const id = locationId(news.location);
    const isOnlyTime = news.at !== undefined && !news.graph;
    if (!isOnlyTime) this.news.delete(`loaded ${id}`);
    this.sendAndKeep(isOnlyTime ? `loaded ${id}` : id, "daglens/snapshot", news);
  }

  sendStatuses(root: string, assets: AssetStatus[]): void {
    this.sendAndKeep(root, "daglens/statuses", { root, assets });
  }

  sendInterpreter(root: string, python: string): void {
    this.sendAndKeep(`interpreter ${root}`, "daglens/interpreter", { root, python });
  }

  sendStarting(launches: StartingLaunch[]): void {
    this.sendAndKeep("starting", "daglens/starting", { launches });
  }

  sendTriggers(triggers: TriggerStatus[]): void {
    this.sendAndKeep("triggers", "daglens/triggers", { triggers });
  }

  private sendAndKeep<Method extends keyof ClientNotifications>(
    subject: string,
    method: Method,
    parameters: ClientNotifications[Method],
  ): void {
    const send = (): void => {
      if (!this.server?.isRunning()) return;
      this.server.sendNotification(method, parameters).catch(() => undefined);
    };
    this.news.set(subject, send);
    send();
  }

  private died(server: LanguageServer): void {
    if (server !== this.server) return;
    this.server = undefined;
    const response = this.crashes.record(Date.now());
    if (response === "give-up") {
      const restart = wayOut("Restart", "daglens.restartLanguageServer");
      const message = "The Daglens language server keeps stopping, so it was not restarted.";
      notify("error", message, restart, showLog);
      this.first.resolve(undefined);
      return;
    }
    if (response === "restart-and-notify") {
      notify("warning", "The Daglens language server stopped, and was restarted.", showLog);
    }
    void this.start();
  }
}
