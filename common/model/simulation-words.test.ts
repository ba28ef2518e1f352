import { expect, test } from "vitest";
import { parseWhen } from "./simulation-words.ts";

const now = new Date(2025, 0, 31, 12, 0).getTime();

test.for([
  ["now", { afterMs: 0 }],
  ["+90m", { afterMs: 5_400_000 }],
  ["+1.5h", { afterMs: 5_400_000 }],
  ["14:30", { at: new Date(2025, 0, 31, 14, 30).getTime() }],
  ["2:00", { at: new Date(2025, 1, 1, 2, 0).getTime() }],
  ["2025-02-03 04:05", { at: new Date(2025, 1, 3, 4, 5).getTime() }],
  ["2025-02-03T04:05+01:00", { at: Date.UTC(2025, 1, 3, 3, 5) }],
] as const)("%s is a time", ([text, when]) => expect(parseWhen(text, now)).toEqual(when));

test.for(["", "2h", "-2h", "24:00", "2025-02-30T00:00", "2025-13-01T00:00", "2025-02-03"])(
  '"%s" is none',
  (text) => expect(parseWhen(text, now)).toBeUndefined(),
);
