/** "a, b, c and 2 more" */
export function fewOf(names: readonly string[], limit = 3): string {
  const named = names.slice(0, limit).join(", ");
  return names.length > limit ? `${named} and ${names.length - limit} more` : named;
}
