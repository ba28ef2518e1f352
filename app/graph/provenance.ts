/** Ties what Dagster loaded to the parts of today's source that could not be read. */
import { statSync } from "node:fs";
import type { Graph, Opaque, Origin } from "../../common/model/graph.ts";
import type { Reading } from "../../language-server/analysis/reading.ts";

export class Provenance {
  private readonly reading: Reading;
  /** The opaque nodes that a loaded definition is known to have come from. */
  private readonly claimed = new Set<Opaque>();
  private readonly found = new Map<string, Opaque[] | "untraced">();

  constructor(reading: Reading, { assets, checks, jobs, schedules, sensors }: Graph) {
    this.reading = reading;
    if (reading.graph.unknown.length === 0) return;
    for (const { origin } of [assets, checks, jobs, schedules, sensors].flat()) {
      const nodes = this.trace(origin);
      if (nodes !== "untraced") for (const node of nodes) this.claimed.add(node);
    }
  }

  /** The opaque nodes that may still make a definition. With none, it has been deleted or renamed. */
  sourcesOf({ origin }: { origin?: Origin }): Opaque[] {
    const { reading, claimed } = this;
    const { unknown } = reading.graph;
    const nodes = unknown.length > 0 ? this.trace(origin) : [];
    if (nodes !== "untraced") return nodes;
    return unknown.filter((node) => !(claimed.has(node) && reading.isTiedToFunction(node)));
  }

  /** The opaque nodes that may have been written since the load, which then knows nothing of them. */
  unloaded(loadedAt: number): Opaque[] {
    const isEdited = (file: string): boolean =>
      this.reading.hasUnsavedEdits(file) ||
      (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) > loadedAt;
    return this.reading.graph.unknown.filter(
      (node) => !this.claimed.has(node) && isEdited(node.span.file),
    );
  }

  private trace(origin: Origin = {}): Opaque[] | "untraced" {
    const id = JSON.stringify(origin);
    const nodes = this.found.get(id) ?? traceOrigin(this.reading, origin);
    this.found.set(id, nodes);
    return nodes;
  }
}

function traceOrigin(reading: Reading, { function: fn, variable }: Origin): Opaque[] | "untraced" {
  const held = variable && reading.stateOfVariable(variable);
  if (held === "read" || held === "deleted") return [];
  const nodes = [...(held ?? []), ...(fn && !held?.length ? reading.opaqueOf(fn) : [])];
  if (nodes.length > 0) return nodes;
  return !fn || reading.stateOfFunction(fn) === "unread" ? "untraced" : [];
}
