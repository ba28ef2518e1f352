import { expect, test } from "vitest";
import type { StepKey, StoredEvent } from "../../common/model/run-event.ts";
import { filterLines, linesOf, type LogFilter } from "./log-lines.ts";

const lines = (event: object) => linesOf({ id: 1, at: 0, ...event } as StoredEvent);
const printed = (text: string) => lines({ type: "printed", text }).map((line) => line.text);

test("printed text reads as it would in a terminal", () => {
  expect(printed("one\n\nthree")).toEqual(["one", "", "three"]);
  expect(printed("")).toEqual([""]);
  expect(printed("one\r\ntwo\r")).toEqual(["one", "two"]);
  expect(printed("a,1\r\r\nb,2\r\r")).toEqual(["a,1", "b,2"]);
  expect(printed("first\n10%\r50%\r100%")).toEqual(["first", "100%"]);
  expect(printed("\x1b[1;31mred\x1b[0m")).toEqual(["red"]);
});

test("a huge line is continued on further lines, with nothing lost", () => {
  const text = "😀a".repeat(500_000);
  expect(printed(text)).toHaveLength(500);
  expect(printed(text).join("") === text).toBe(true);
});

test("prints, logs and results form one stream, which filters narrow", () => {
  const all = [
    { type: "started", step: "a" },
    { type: "printed", step: "a", text: "Reading" },
    { type: "logged", step: "b", level: "warning", text: "slow read", engine: false },
    {
      type: "materialized",
      step: "b",
      asset: "b",
      partition: "eu",
      metadata: { rows: { kind: "number", value: 1200 } },
    },
  ].flatMap(lines);
  const shown = (filter: Partial<LogFilter>) =>
    filterLines(all, { search: "", level: "debug", engine: false, ...filter }).map(
      ({ text }) => text,
    );
  expect(shown({})).toEqual(["Reading", "slow read", "b materialized for eu · rows 1200"]);
  expect(shown({ search: "READ" })).toEqual(["Reading", "slow read"]);
  expect(shown({ level: "warning" })).toEqual(["slow read"]);
  expect(shown({ engine: true, steps: new Set(["a" as StepKey]) })).toEqual(["started", "Reading"]);
});
