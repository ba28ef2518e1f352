import { expect, onTestFinished, test, vi } from "vitest";
import { paced } from "./paced.ts";

test("a burst is drawn at its start and at its end", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const drawn: number[] = [];
  let state = 0;
  const draw = paced(() => drawn.push(state));
  const change = (next: number) => {
    state = next;
    draw();
  };

  [1, 2, 3].forEach(change);
  vi.runAllTimers();
  change(4);
  expect(drawn).toEqual([1, 3, 4]);
  vi.runAllTimers();
  expect(drawn).toEqual([1, 3, 4]);
});
