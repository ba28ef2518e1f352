/** Finds known values in a text: whole, escaped, or as much of them as a cut has left. */
import type { Stretch } from "./shapes.ts";
import { follow, inLowerCase, spellingsOf, type Spellings } from "./spellings.ts";

export interface Sought {
  value: string;
  standIn: string;
  /** A part of it tells too much, also where nothing shows that the text was cut. */
  isSecret: boolean;
}

export interface Found extends Stretch {
  sought: Sought;
}

interface Pattern {
  sought: Sought;
  lower: string;
  spellings: Spellings;
  /** It could be a part of another word or number by chance. */
  isWordOnly: boolean;
}

/** No shorter value can be told from ordinary text. */
export const minLength = 4;
const minDistinctLength = 8;
// The worker cuts long logs, messages and cells, and leaves no mark.
const minCutLength = 1_000;
const ellipsis = /\.\.\.|…/g;

export class Search {
  readonly #patterns: Pattern[];
  readonly #openings: RegExp;

  constructor(all: Sought[]) {
    this.#patterns = all.map((sought) => ({
      sought,
      lower: inLowerCase(sought.value),
      spellings: spellingsOf(sought.value),
      isWordOnly:
        sought.value.length < minDistinctLength ||
        (!sought.isSecret && /^([a-z]+|\d+)$/i.test(sought.value)),
    }));
    const openings = this.#patterns.map(({ spellings }) =>
      spellings
        .slice(0, minLength)
        .map((ways) => `(?:${ways.map(escaped).join("|")})`)
        .join(""),
    );
    this.#openings = new RegExp([...new Set(openings)].join("|") || "(?!)", "g");
  }

  in(original: string): Found[] {
    const text = inLowerCase(original);
    return [...this.#beginnings(text), ...this.#endings(text)];
  }

  /** Whole values, and those that go on past a cut. */
  *#beginnings(text: string): Generator<Found> {
    const searchedTo = new Map<Pattern, number>();
    const openings = this.#openings;
    openings.lastIndex = 0;
    for (let opening; (opening = openings.exec(text)); openings.lastIndex = opening.index + 1) {
      const start = opening.index;
      for (const pattern of this.#patterns) {
        const { sought, spellings, isWordOnly } = pattern;
        if (!spellings[0]?.some((way) => text.startsWith(way, start))) continue;
        if (start < (searchedTo.get(pattern) ?? 0)) continue;
        const { count, end } = follow(text, start, spellings);
        const isFound =
          count === spellings.length
            ? !isWordOnly || isWord(text, { start, end })
            : count >= leastBeforeCut(text, end, sought);
        if (!isFound) continue;
        searchedTo.set(pattern, end);
        yield { start, end, sought };
      }
    }
  }

  /** Pydantic and pandas leave out the middle of a long value, and a long line arrives in pieces. */
  *#endings(text: string): Generator<Found> {
    const afterMarks = text.search(ellipsis) < 0 ? [] : [...text.matchAll(ellipsis)];
    for (const start of [0, ...afterMarks.map((mark) => mark.index + mark[0].length)]) {
      const opening = text.slice(start, start + (start === 0 ? minDistinctLength : minLength));
      if (opening.length < (start === 0 ? minDistinctLength : minLength)) continue;
      for (const { sought, lower } of this.#patterns) {
        if (start === 0 && !sought.isSecret) continue;
        const from = lower.indexOf(opening, 1);
        if (from > 0 && text.startsWith(lower.slice(from), start))
          yield { start, end: start + lower.length - from, sought };
      }
    }
  }
}

/** How much of a value must come before `end`, to be taken for one that was cut there. */
function leastBeforeCut(text: string, end: number, { isSecret }: Sought): number {
  // The cut may have fallen within an escape.
  const after = text.slice(end, end + 12).replace(/^(%[\da-f]?|\\+[ux]?[\da-f]{0,3})/, "");
  if (after.search(ellipsis) === 0) return minLength;
  if (after !== "") return Infinity;
  if (text.length >= minCutLength) return minLength;
  return isSecret ? minDistinctLength : Infinity;
}

function isWord(text: string, { start, end }: Stretch): boolean {
  const before = text.slice(Math.max(0, start - 3), start);
  const startsWord = !/[a-z\d]$/.test(before) || /(%[\da-f]{2}|\\[nrt])$/.test(before);
  return startsWord && !/[a-z\d]/.test(text.charAt(end));
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
