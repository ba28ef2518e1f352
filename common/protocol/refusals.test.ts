import { expect, test } from "vitest";
import { describeRefusal, refusalCodes, refusalOf } from "./refusals.ts";

test("a fact is put in as it is, though it looks like a placeholder", () => {
  const refused = refusalOf(
    "unknown-check",
    { asset: "{check} $&", check: "rows" },
    { given: "rows", choices: ["row"] },
  );
  expect(describeRefusal(refused)).toBe('{check} $& has no check "rows". Did you mean row?');
});

test("the worker's list of codes is up to date (npm run generate)", async () => {
  const lines = [
    '"""Generated from common/protocol/refusals.ts by `npm run generate`."""',
    "",
    "from typing import Literal",
    "",
    "RefusalCode = Literal[",
    ...refusalCodes.map((code) => `    "${code}",`),
    "]",
    "",
  ];
  await expect(lines.join("\n")).toMatchFileSnapshot(
    "../../runner/worker/daglens_worker/refusal_codes.py",
  );
});
