/** Workspace symbols: assets by key, and checks, jobs, schedules, sensors and resources by name. */
import { SymbolKind, type SymbolInformation } from "vscode-languageserver";
import type { Span } from "../../../common/model/span.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { locationOf } from "../core/server.ts";

export function symbolsMatching(workspace: Workspace, query: string): SymbolInformation[] {
  const symbols: SymbolInformation[] = [];
  const add = (
    name: string,
    kind: SymbolKind,
    containerName: string,
    span: Span | undefined,
  ): void => {
    if (span && hasLettersOf(name, query))
      symbols.push({ name, kind, containerName, location: locationOf(span) });
  };
  for (const { graph } of workspace.locations) {
    for (const { key, group, span } of graph.assets)
      add(key, SymbolKind.Struct, `asset in ${group}`, span);
    for (const { name, asset, span } of graph.checks)
      add(name, SymbolKind.Boolean, `check of ${asset}`, span);
    for (const { name, span } of graph.jobs) add(name, SymbolKind.Module, "job", span);
    for (const { name, span } of graph.schedules) add(name, SymbolKind.Event, "schedule", span);
    for (const { name, span } of graph.sensors) add(name, SymbolKind.Event, "sensor", span);
    for (const { key, span } of graph.resources) add(key, SymbolKind.Object, "resource", span);
  }
  return symbols;
}

/** In order, though not side by side. The editor ranks what passes. */
function hasLettersOf(name: string, query: string): boolean {
  const text = name.toLowerCase();
  let from = 0;
  return Array.from(query.toLowerCase()).every(
    (letter) => (from = text.indexOf(letter, from) + 1) > 0,
  );
}
