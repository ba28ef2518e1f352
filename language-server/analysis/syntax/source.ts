/** Texts and places in them. This is the one module that turns offsets into lines and back. */
import type { Position, Span } from "../../../common/model/span.ts";

/** Offsets count UTF-16 units, and `end` is exclusive. Every syntax node is a place. */
export interface Place {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
}

/** One version of a file. */
export class Source {
  readonly file: string;
  readonly text: string;
  #lineStarts: number[] | undefined;
  #successor: { source: Source; sameStart: number; sameEnd: number } | undefined;

  constructor(file: string, text: string) {
    this.file = file;
    this.text = text;
  }

  /** While a newer text does not parse, this one stands in, and its places move with the edit. */
  standInFor(newer: Source | undefined): void {
    this.#successor = newer && { source: newer, ...sharedEnds(this.text, newer.text) };
  }

  /** Where the newer text starts to differ from this one. */
  editedPlace(): Place | undefined {
    const start = this.#successor?.sameStart;
    return start === undefined ? undefined : { source: this, start, end: start };
  }

  positionAt(offset: number): Position {
    if (this.#successor) {
      const { source, sameStart, sameEnd } = this.#successor;
      const fromEnd = this.text.length - offset;
      const moved = fromEnd <= sameEnd ? source.text.length - fromEnd : Math.min(offset, sameStart);
      return source.positionAt(moved);
    }
    const starts = this.#lines();
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: offset - (starts[low] ?? 0) };
  }

  offsetAt({ line, character }: Position): number {
    const starts = this.#lines();
    return Math.min((starts[line] ?? Infinity) + character, starts[line + 1] ?? this.text.length);
  }

  #lines(): number[] {
    if (this.#lineStarts) return this.#lineStarts;
    const breaks = [...this.text.matchAll(/\r\n?|\n/g)];
    return (this.#lineStarts = [0, ...breaks.map((match) => match.index + match[0].length)]);
  }
}

export function spanOf({ source, start, end }: Place): Span {
  return { file: source.file, start: source.positionAt(start), end: source.positionAt(end) };
}

export function textOf({ source, start, end }: Place): string {
  return source.text.slice(start, end);
}

export function encloses(outer: Place, inner: Place): boolean {
  return outer.source === inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

function sharedEnds(a: string, b: string): { sameStart: number; sameEnd: number } {
  const shorter = Math.min(a.length, b.length);
  let [sameStart, sameEnd] = [0, 0];
  while (sameStart < shorter && a[sameStart] === b[sameStart]) sameStart++;
  while (sameEnd < shorter - sameStart && a.at(-1 - sameEnd) === b.at(-1 - sameEnd)) sameEnd++;
  return { sameStart, sameEnd };
}

export function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}

/** A cursor at either end counts as inside. */
export function covers({ start, end }: Span, position: Position): boolean {
  return !isBefore(position, start) && !isBefore(end, position);
}
