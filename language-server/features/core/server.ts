/** What the shell gives to features, and what it takes from them. */
import type {
  CodeLens,
  CompletionItem,
  Connection,
  Hover,
  Location,
  Position,
} from "vscode-languageserver";
import { URI } from "vscode-uri";
import type { Span } from "../../../common/model/span.ts";
import type {
  AssetRename,
  InitializationOptions,
} from "../../../common/protocol/language-server.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { fromEditor, setOpenFolders, toEditor } from "../../spellings.ts";

export interface Server {
  connection: Connection;
  workspace: Workspace;
  options: InitializationOptions;
  saved: SavedLaunches;
  /** Whether the editor takes an edit that moves a file or a folder. */
  canRenameFiles: boolean;
  /** The files that the editor has open. */
  openFiles(): string[];
  /** Called at the start, and once after each burst of edits. The next edit aborts the signal. */
  onAnalysed(listener: (superseded: AbortSignal) => Promise<void>): void;
}

export interface Move {
  from: string;
  to: string;
}

/** Presets and remembered choices, which the application keeps under the names of assets. */
export interface SavedLaunches {
  /** The presets, or whole folders of them, that a rename has to move. */
  presetMoves(rename: AssetRename): Move[];
  /** Called once the source has the new name. */
  followRename(rename: AssetRename): void;
}

/** Lists are joined with those of other providers. For a hover, the first answer counts. */
export interface Providers {
  completion?(file: string, position: Position): CompletionItem[] | undefined;
  hover?(file: string, position: Position): Hover | undefined;
  definition?(file: string, position: Position): Location[] | undefined;
  lenses?(file: string): CodeLens[] | undefined;
}

export const fileOf = (uri: string): string => fromEditor(URI.parse(uri).fsPath);
export const uriOf = (file: string): string => URI.file(toEditor(file)).toString();

/** Returns the paths of the folders, below which `fileOf` and `uriOf` then translate. */
export function openFolders(uris: string[]): string[] {
  setOpenFolders(uris.map((uri) => URI.parse(uri).fsPath));
  return [...new Set(uris.map(fileOf))];
}

export function locationOf({ file, start, end }: Span): Location {
  return { uri: uriOf(file), range: { start, end } };
}
