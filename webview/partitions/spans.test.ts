import { expect, test } from "vitest";
import type { PartitionState } from "../../common/model/asset-status.ts";
import { foldedSpans, spanLabel, type Span } from "./spans.ts";

function fold(rows: string[], unfolded: Span[] = [], chosen?: boolean[]) {
  const states = rows.map((row) =>
    [...row].map((mark): PartitionState => (mark === "x" ? "failed" : "missing")),
  );
  return foldedSpans(states, 6, unfolded, chosen).map((span) => spanLabel([..."abcdef"], span));
}

test("days fold only where every row is equal", () => {
  expect(fold(["..x...", ".....x"])).toEqual(["a … b", "c", "d … e", "f"]);
});

test("unfolded days stand alone, and their neighbours stay folded", () => {
  expect(fold(["......"], [{ first: 2, last: 3 }])).toEqual(["a … b", "c", "d", "e … f"]);
});

test("a chosen range has lines of its own", () => {
  expect(
    fold(
      ["......"],
      [],
      [..."..xxx."].map((mark) => mark === "x"),
    ),
  ).toEqual(["a … b", "c … e", "f"]);
});
