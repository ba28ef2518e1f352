const maxNames = 3;

/** For a title: "a, b, c", or "a, b and 5 more". */
export function inFewWords(names: string[]): string {
  if (names.length <= maxNames) return names.join(", ");
  const shown = names.slice(0, maxNames - 1);
  return `${shown.join(", ")} and ${names.length - shown.length} more`;
}
