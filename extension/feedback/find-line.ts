import type { Place } from "../../common/model/python-error.ts";

// Further away than this, a line with the same text is more likely another line.
const maxDrift = 40;

/** Where a line that Python named is now, counting from zero. Undefined once it has been edited. */
export function findLine(lines: string[], place: Place): number | undefined {
  const recorded = place.line - 1;
  const code = place.code.trim().split("\n", 1)[0]?.trim();
  if (!code) return recorded >= 0 && recorded < lines.length ? recorded : undefined;
  for (let drift = 0; drift <= maxDrift; drift++) {
    const found = [recorded + drift, recorded - drift].find((line) => lines[line]?.trim() === code);
    if (found !== undefined) return found;
  }
  return undefined;
}
