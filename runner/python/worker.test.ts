import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import type { RunId } from "../../common/model/run.ts";
import type { NewWorker } from "./roles.ts";
import { Worker } from "./worker.ts";

/** A worker whose other end is the test. */
function wired() {
  const [requests, replies, output] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const exit = new Promise<never>(() => undefined);
  const worker: NewWorker = new Worker({
    pid: 0,
    python: "python",
    requests,
    replies,
    output,
    exit,
  });
  const ids = () =>
    String(requests.read())
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id as number);
  return { worker, ids, send: (message: object) => replies.write(`${JSON.stringify(message)}\n`) };
}

const run = "run" as RunId;

test("a reply settles the call with its id, in whatever order it comes", async () => {
  const { worker, ids, send } = wired();
  const calls = [worker.call("hasRun", { run }), worker.call("runLimit", {})];
  const [first, second] = ids();
  send({ id: -1, result: null });
  send({ id: second, result: 4 });
  send({ id: first, result: true });
  expect(await Promise.all(calls)).toEqual([true, 4]);
});

test.each([
  [{ result: "yes" }, "The reply to hasRun is malformed: the whole is not of type boolean."],
  [{ error: { type: 1 } }, "The reply to hasRun is malformed: error.type is not of type string."],
  [{ refusal: { kind: "refused", code: "new" } }, "The reply to hasRun is malformed: refusal.code"],
  [{ event: { type: "succeeded" } }, "An event of hasRun is malformed: step"],
])("%j fails its own call, and no other", async (reply, cause) => {
  const { worker, ids, send } = wired();
  const [bad, good] = [worker.call("hasRun", { run }), worker.call("runLimit", {})];
  const [first, second] = ids();
  send({ id: first, ...reply });
  send({ id: second, result: 4 });
  await expect(bad).rejects.toThrow(`and not your code. ${cause}`);
  expect(await good).toBe(4);
});
