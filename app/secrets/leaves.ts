/** Walks JSON data, and tells of each text and number which field it stands under. */

import { isSecretField } from "./shapes.ts";

type MapLeaf = (leaf: string | number, field: string) => unknown;

/** These hold a part of what is named around them: the value of metadata, or a column's profile. */
const unnamedFields = "value before after profile min max mean histogram bars from to".split(" ");

export function mapLeaves(
  data: unknown,
  mapLeaf: MapLeaf,
  mapName = (name: string): string => name,
): unknown {
  const walk = (node: unknown, field: string, isConfig = false): unknown => {
    if (typeof node === "string" || typeof node === "number") return mapLeaf(node, field);
    if (typeof node !== "object" || node === null) return node;
    if (Array.isArray(node)) return node.map((item) => walk(item, field, isConfig));
    const { name: ownName, columns } = node as Record<string, unknown>;
    const owner = typeof ownName === "string" ? ownName : field;
    const inner = (name: string, value: unknown): unknown => {
      if (name === "rows" && Array.isArray(columns) && Array.isArray(value))
        return value.map((row) => cells(row, columns));
      // In config, all that is below a secret's name is secret. An op may have such a name too.
      const isWithin = isConfig && isSecretField(field) && !["config", "env"].includes(name);
      const named = isWithin ? field : unnamedFields.includes(name) ? owner : name;
      return walk(value, named, isConfig || name === "config");
    };
    return Object.fromEntries(
      Object.entries(node).map(([name, value]) => [mapName(name), inner(name, value)]),
    );
  };
  const cells = (row: unknown, columns: unknown[]): unknown =>
    Array.isArray(row) ? row.map((cell, at) => walk(cell, nameOf(columns[at]))) : walk(row, "");
  return walk(data, "");
}

function nameOf(column: unknown): string {
  const { name = column } = (column ?? {}) as { name?: unknown };
  return typeof name === "string" ? name : "";
}
