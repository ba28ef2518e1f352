/** Cuts an answer of any shape down to a size, and keeps what was left out for the `more` tool. */
import { keepRecent } from "../../common/collections.ts";
import { stringifyExactly } from "../../common/model/exact-numbers.ts";
import { Refusal } from "../exit.ts";

/** About 4,000 tokens. */
export const maxAnswerLength = 16_000;

const maxPathLength = 120;
const maxNameLength = 200;
/** What one entry of `more` can take, with the mark in a text. */
const noteLength = maxPathLength + 100;
/** Less than this has no room for anything but the note. */
const minRoom = 2 * noteLength;
/** One long item must not crowd the others out of a list. */
const minItemsShown = 5;

/** A text, list or object, and how much of it has been shown. */
interface Cut {
  at: string;
  whole: string | object;
  shown: number;
}

interface Fitted {
  value: unknown;
  cuts: Cut[];
}

export class Pages {
  readonly #cutsByAnswer = new Map<string, Cut[]>();
  readonly #answersKept: number;
  #answers = 0;

  constructor(answersKept = 20) {
    this.#answersKept = answersKept;
  }

  first(answer: object): string {
    const { value, cuts } = fit(answer, maxAnswerLength - noteLength, "");
    return this.#withNotes(value as object, cuts);
  }

  next(cursor: string): string {
    const [answer = "", index] = cursor.split(".");
    const cut = this.#cutsByAnswer.get(answer)?.[Number(index)];
    if (!cut) {
      throw new Refusal(
        `There is no such cursor. Take one from "more" in one of the last ${this.#answersKept} answers that had any.`,
      );
    }
    const { at, shown: from } = cut;
    const { value, cuts } = fitFrom(cut, maxAnswerLength - 2 * noteLength);
    return this.#withNotes({ at: shortened(at, maxPathLength), from, value }, cuts);
  }

  #withNotes(answer: object, cuts: Cut[]): string {
    if (cuts.length === 0) return stringifyExactly(answer);
    const id = String((this.#answers += 1));
    keepRecent(this.#cutsByAnswer, [id, cuts], this.#answersKept);
    const more = cuts.map(({ at, whole, shown }, index) => ({
      at: shortened(at, maxPathLength),
      shown,
      total: typeof whole === "string" ? whole.length : entriesOf(whole).length,
      cursor: `${id}.${index}`,
    }));
    return stringifyExactly({ ...answer, more });
  }
}

/** The result takes no more than `room`, its notes included. */
function fit(value: unknown, room: number, at: string): Fitted {
  if (lengthOf(value) <= room) return { value, cuts: [] };
  return fitFrom({ at, whole: value as Cut["whole"], shown: 0 }, room);
}

function fitFrom(cut: Cut, room: number): Fitted {
  const { at, whole, shown } = cut;
  if (typeof whole === "string") return fitText(whole, cut, room);
  const shared = !Array.isArray(whole) && shown === 0 && shareAmongFields(whole, room, at);
  return shared || fitInOrder(whole, cut, room);
}

function fitText(whole: string, cut: Cut, room: number): Fitted {
  let text = whole.slice(cut.shown, cut.shown + room - noteLength);
  // Escapes make a text longer in JSON.
  while (lengthOf(text) > room - noteLength && text !== "")
    text = text.slice(0, Math.floor(text.length * 0.9));
  if (cut.shown + text.length === whole.length) return { value: text, cuts: [] };
  text = text.replace(/[\uD800-\uDBFF]$/, "");
  return { value: `${text}…`, cuts: [{ ...cut, shown: cut.shown + text.length }] };
}

/** Short fields stay whole, and the long ones share the rest. Undefined if there are too many for that. */
function shareAmongFields(whole: object, room: number, at: string): Fitted | undefined {
  const fields = entriesOf(whole)
    .map(([name, value]) => ({ name, value, length: lengthOf(value) }))
    .sort((a, b) => a.length - b.length);
  let left = fields.reduce((rest, { name }) => rest - lengthOf(name) - 2, room - 2);
  const fitted = new Map<string, Fitted>();
  for (const [index, { name, value, length }] of fields.entries()) {
    const share = Math.floor(left / (fields.length - index));
    if (length > share && share < minRoom) return undefined;
    const field = fit(value, share, pathTo(at, name));
    fitted.set(name, field);
    left -= costOf(field);
  }
  const inOrder = entriesOf(whole).map(([name]) => [name, fitted.get(name)?.value]);
  return {
    value: Object.fromEntries(inOrder),
    cuts: [...fitted.values()].flatMap(({ cuts }) => cuts),
  };
}

/** As many items or fields as there is room for. */
function fitInOrder(whole: object, cut: Cut, room: number): Fitted {
  const isList = Array.isArray(whole);
  const entries: [string | number, unknown][] = isList ? [...whole.entries()] : entriesOf(whole);
  const rest = entries.slice(cut.shown);
  let left = room - noteLength;
  const share = Math.max(minRoom, Math.floor(left / Math.min(minItemsShown, rest.length)));
  const taken: [string, Fitted][] = [];
  for (const [key, value] of rest) {
    const name = shortened(String(key), maxNameLength);
    const label = isList ? 1 : lengthOf(name) + 2;
    const own = Math.min(share, room - noteLength - label);
    if (own < minRoom && lengthOf(value) > own) break;
    const item = fit(value, own, pathTo(cut.at, key));
    left -= label + costOf(item);
    if (left < 0) break;
    taken.push([name, item]);
  }
  const shown = cut.shown + taken.length;
  return {
    value: isList
      ? taken.map(([, { value }]) => value)
      : Object.fromEntries(taken.map(([name, { value }]) => [name, value])),
    cuts: [
      ...(shown < entries.length ? [{ ...cut, shown }] : []),
      ...taken.flatMap(([, { cuts }]) => cuts),
    ],
  };
}

function entriesOf(fields: object): [string, unknown][] {
  return Object.entries(fields).filter(([, value]) => value !== undefined);
}

function costOf({ value, cuts }: Fitted): number {
  return lengthOf(value) + cuts.length * noteLength;
}

function lengthOf(value: unknown): number {
  return JSON.stringify(value ?? null).length;
}

function pathTo(at: string, key: string | number): string {
  if (typeof key === "number") return `${at}[${key}]`;
  // Nothing in a path may grow by being escaped.
  return [at, key.replace(/["\\\p{C}]/gu, "?")].filter(Boolean).join(".");
}

export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}
