/** One life of the language server's process. Whether another follows is the caller's to decide. */
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  TransportKind,
} from "vscode-languageclient/node";
import {
  conditionHeading,
  type InitializationOptions,
} from "../../common/protocol/language-server.ts";
import { refusalsAreFinal } from "./renaming.ts";

const debugPort = 6009;

export class LanguageServer extends LanguageClient {
  constructor(dist: vscode.Uri, log: vscode.LogOutputChannel, onDied: () => void) {
    const module = vscode.Uri.joinPath(dist, "language-server.js").fsPath;
    const run = { module, transport: TransportKind.ipc };
    const debug = { ...run, options: { execArgv: [`--inspect=${debugPort}`] } };
    const initializationOptions: InitializationOptions = {
      commands: true,
      canRun: vscode.workspace.isTrusted,
    };
    super(
      "daglens",
      "Daglens",
      { run, debug },
      {
        documentSelector: [
          ...["python", "yaml"].map((language) => ({ scheme: "file", language })),
          // dbt's extensions give these files languages of their own.
          { scheme: "file", pattern: "**/*.{sql,yml,yaml}" },
        ],
        initializationOptions,
        middleware: {
          ...refusalsAreFinal,
          provideHover: async (document, position, token, next) =>
            withCommandLinks(await next(document, position, token)),
        },
        initializationFailedHandler: () => false,
        outputChannel: log,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue }),
          closed() {
            onDied();
            return { action: CloseAction.DoNotRestart, message: "The language server stopped." };
          },
        },
      },
    );
  }

  /** Only logs. The library would show three notifications for one crash during a start. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Other hovers hold descriptions, whose links must stay harmless. */
function withCommandLinks(hover: vscode.Hover | null | undefined): vscode.Hover | undefined {
  const [content] = hover?.contents ?? [];
  if (content instanceof vscode.MarkdownString && content.value.startsWith(conditionHeading))
    content.isTrusted = { enabledCommands: ["daglens.explain"] };
  return hover ?? undefined;
}
