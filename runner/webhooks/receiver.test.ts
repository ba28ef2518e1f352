import { expect, test } from "vitest";
import { receiverFrom } from "./receiver.ts";

const valid = { DAGLENS_WEBHOOK_URL: "https://example.com/hook", DAGLENS_WEBHOOK_SECRET: "key" };

test("webhooks are off until a URL is set", () => {
  expect(receiverFrom({ DAGLENS_WEBHOOK_SECRET: "key" })).toBeUndefined();
});

test("wrong settings are named, and nothing is sent unsigned", () => {
  const { DAGLENS_WEBHOOK_URL } = valid;
  expect(receiverFrom({ DAGLENS_WEBHOOK_URL })).toMatch(/SECRET must be set/);
  expect(receiverFrom({ ...valid, DAGLENS_WEBHOOK_URL: "example.com" })).toMatch(/http or https/);
  expect(receiverFrom({ ...valid, DAGLENS_WEBHOOK_EVENTS: "run.fail" })).toMatch(/"run.fail"/);
});

test("a secret in the standard's form is decoded, and events can be chosen", () => {
  const given = {
    DAGLENS_WEBHOOK_SECRET: "whsec_a2V5",
    DAGLENS_WEBHOOK_EVENTS: "run.failed, check.failed",
  };
  expect(receiverFrom({ ...valid, ...given })).toMatchObject({
    key: Buffer.from("key"),
    events: ["run.failed", "check.failed"],
  });
});
