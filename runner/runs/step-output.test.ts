import { expect, test } from "vitest";
import type { StepKey } from "../../common/model/run-event.ts";
import { outputCap, StepOutput } from "./step-output.ts";

function stored(chunks: Iterable<Buffer>) {
  const texts: string[] = [];
  const output = new StepOutput(
    "step" as StepKey,
    (event) => "text" in event && texts.push(event.text),
  );
  for (const chunk of chunks) output.print(chunk);
  output.end();
  return texts;
}

test("lines and characters that were split between reads come out whole", () => {
  const bytes = Buffer.from("naïve ☃\r\nlast, with no break");
  expect(stored([...bytes].map((byte) => Buffer.of(byte)))).toEqual([
    "naïve ☃",
    "last, with no break",
  ]);
});

test("a flood keeps its beginning and its end, and says how much is missing", () => {
  const block = Buffer.from(`${"x".repeat(65_535)}\n`);
  const texts = stored([Buffer.from("first\n"), ...Array(400).fill(block), Buffer.from("last\n")]);
  expect(texts[0]).toBe("first");
  expect(texts.at(-2)).toMatch(/^[\d,]+ bytes of output were not stored/);
  expect(texts.at(-1)).toMatch(/x\nlast$/);
  expect(texts.join("").length).toBeLessThan(outputCap.headBytes + 3 * outputCap.tailBytes);
});
