import { distance } from "fastest-levenshtein";

/** The candidate that `name` is most likely a slip for, if any is close enough to suggest. */
export function nearest<Name extends string>(
  name: string,
  candidates: Iterable<Name>,
): Name | undefined {
  let best: Name | undefined;
  let bestDistance = Math.max(2, Math.floor(name.length / 3)) + 1;
  for (const candidate of candidates) {
    const edits = distance(name.toLowerCase(), candidate.toLowerCase());
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best;
}
