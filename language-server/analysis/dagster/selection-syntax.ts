/** Reads a selection string of the user's source, keeping where each of its parts is written. */
import { parseAssetQuery } from "../../../common/model/selection/parse.ts";
import type { Str } from "../evaluator/values.ts";
import { textOf, type Place } from "../syntax/source.ts";
import type { Key, Query } from "./model.ts";

export function parseSelection(source: Str, makeKey: (text: string, at: Place) => Key): Query {
  const { value: text, at } = source;
  // Only where the source spells the string out can a part of it be pointed at.
  const offset = textOf(at).indexOf(text);
  const placeOf = (start: number, length: number): Place =>
    offset < 0
      ? at
      : {
          source: at.source,
          start: at.start + offset + start,
          end: at.start + offset + start + length,
        };

  return parseAssetQuery(text, { keyAt: makeKey, placeOf });
}
