import { expect, test } from "vitest";
import { judgeTimes } from "./lateness.ts";

const minute = 60_000;

/** All times are in minutes. */
function judge(now: number, past: number[], daemon = { active: false, ticks: [] as number[] }) {
  const inMs = (times: number[]) => times.map((time) => time * minute);
  const facts = { past: inMs(past), daemon: { ...daemon, ticks: inMs(daemon.ticks) } };
  const { due, missed, settledAt } = judgeTimes({ settledAt: 0 }, facts, now * minute);
  return {
    due: due && `${due.time / minute} by ${due.by}`,
    missed: missed.map((time) => time / minute),
    isSettled: settledAt === now * minute,
  };
}

test("only the latest time fires, and only while it is fresh", () => {
  expect(judge(125, [60, 120])).toEqual({ due: "120 by us", missed: [60], isSettled: true });
  expect(judge(126, [60, 120])).toEqual({ due: undefined, missed: [60, 120], isSettled: true });
});

test("what a daemon fired is neither missed nor fired again", () => {
  expect(judge(120, [0, 60, 120], { active: false, ticks: [60, 120] })).toEqual({
    due: "120 by daemon",
    missed: [0],
    isSettled: true,
  });
});

test("a live daemon gets the first chance, but the tick is not lost if it never comes", () => {
  const daemon = { active: true, ticks: [] };
  expect(judge(61, [60], daemon)).toMatchObject({ due: "60 by daemon-soon", isSettled: false });
  expect(judge(62, [60], daemon)).toMatchObject({ due: "60 by us", isSettled: true });
});

test("a clock that is put back unsettles nothing", () => {
  const facts = { past: [], daemon: { active: false, ticks: [] } };
  expect(judgeTimes({ settledAt: 900 }, facts, 100).settledAt).toBe(900);
});
