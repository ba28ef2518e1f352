import { distance } from "fastest-levenshtein";

/** The candidate that `name` is most likely a slip for, if any is close enough to suggest. */
export function nearest<Name extends string>(
  name: string,
  candidates: Iterable<Name>,
): Name | undefined {
  let best: Name | undefined;
  let bestDistance = Math.max(2, Math.floor(name.length / 3)) + 1;
  const typed = name.toLowerCase();
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= bestDistance) continue;
    const edits = distance(typed, candidate.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}
