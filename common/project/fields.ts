/** Reads parsed TOML or YAML, which may have any shape. What is not as expected is absent. */

export function at(table: unknown, key: string): unknown {
  return (table as Record<string, unknown> | null | undefined)?.[key];
}

export function textAt(table: unknown, key: string): string | undefined {
  const value = at(table, key);
  return typeof value === "string" ? value : undefined;
}

export function itemsAt(table: unknown, key: string): unknown[] {
  const value = at(table, key);
  return Array.isArray(value) ? value : [];
}
