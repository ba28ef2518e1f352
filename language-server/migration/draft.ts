/** The changes to one file's text, and the places that are left for a person to change. */

export interface Range {
  start: number;
  end: number;
}

export interface Edit extends Range {
  text: string;
}

/** Thrown inside `Draft.attempt`, to leave a construct as it is. */
export class HandWork extends Error {
  readonly at: Range;

  constructor(at: Range, reason: string) {
    super(reason);
    this.at = at;
  }
}

export class Draft {
  readonly text: string;
  readonly handWork: HandWork[] = [];
  /** What failed attempts have left untouched. */
  readonly #spared: Range[] = [];
  /** In the order that they were made. A later edit overrides those that it encloses. */
  #made: Edit[] = [];

  constructor(text: string) {
    this.text = text;
  }

  /** In order, with no overlap, and with the file's own line breaks. */
  get edits(): Edit[] {
    const lineBreak = /\r?\n/.exec(this.text)?.[0] ?? "\n";
    return this.#editsIn({ start: 0, end: this.text.length })
      .map((edit) => ({ ...edit, text: edit.text.replace(/\r?\n/g, lineBreak) }))
      .filter((edit) => edit.text !== this.original(edit));
  }

  replace({ start, end }: Range, text: string): void {
    this.#made.push({ start, end, text });
  }

  insert(offset: number, text: string): void {
    this.#made.push({ start: offset, end: offset, text });
  }

  original({ start, end }: Range): string {
    return this.text.slice(start, end);
  }

  /** The text of a range with the edits so far, so that it can be moved. */
  current(range: Range): string {
    return applyEdits(this.text, this.#editsIn(range), range);
  }

  isEdited(range: Range): boolean {
    return this.#made.some((edit) => encloses(edit, range));
  }

  isSpared(range: Range): boolean {
    return this.#spared.some((outer) => encloses(outer, range));
  }

  /** If the work throws `HandWork`, that is listed, and nothing in `whole` is changed. */
  attempt(whole: Range, work: () => void): void {
    const before = this.#made.length;
    try {
      work();
    } catch (error) {
      if (!(error instanceof HandWork)) throw error;
      this.#made = this.#made.slice(0, before).filter((edit) => !encloses(whole, edit));
      this.#spared.push(whole);
      this.handWork.push(error);
    }
  }

  list(at: Range, reason: string): void {
    this.handWork.push(new HandWork(at, reason));
  }

  #editsIn(range: Range): Edit[] {
    const numbered = this.#made.filter((edit) => encloses(range, edit)).map((e, n) => ({ e, n }));
    const length = ({ e }: { e: Edit }): number => e.end - e.start || Infinity;
    numbered.sort((a, b) => a.e.start - b.e.start || length(b) - length(a) || a.n - b.n);
    const edits: Edit[] = [];
    for (const { e: edit } of numbered) {
      const last = edits.at(-1);
      const isRepeat = last?.start === edit.start && last.end === edit.end && edit.end > edit.start;
      if (isRepeat) edits[edits.length - 1] = edit;
      else if (!last || last.end <= edit.start) edits.push(edit);
    }
    return edits;
  }
}

export function applyEdits(
  text: string,
  edits: Edit[],
  { start, end }: Range = { start: 0, end: text.length },
): string {
  const parts = edits.map(
    (edit, n) => text.slice(edits[n - 1]?.end ?? start, edit.start) + edit.text,
  );
  return parts.join("") + text.slice(edits.at(-1)?.end ?? start, end);
}

function encloses(outer: Range, inner: Range): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}
