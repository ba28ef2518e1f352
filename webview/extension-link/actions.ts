/** What a click asks of the extension. None of these has a result: the extension reports its own failures. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Span } from "../../common/model/span.ts";
import type { Commands } from "../../common/protocol/commands.ts";
import type { Invocation } from "../../common/protocol/webview.ts";
import { extension } from "./connection.ts";

export function invoke<Name extends keyof Commands>(command: Name, argument: Commands[Name]): void {
  void extension.invoke({ command, argument } as Invocation);
}

export function openSource(span: Span | undefined): void {
  if (span) void extension.openFile({ file: span.file, position: span.start });
}

/** `line` counts from 1, as Python prints it. */
export function openLine(file: string, line: number): void {
  void extension.openFile({ file, position: { line: Math.max(0, line - 1), character: 0 } });
}

/** What a library defined may have no source to open, and then has its details. */
export function openAsset(location: CodeLocation, asset: AssetKey, span: Span | undefined): void {
  if (span) openSource(span);
  else invoke("daglens.showAsset", { location, asset });
}
