/** `hashlib`, with which factories shard their tables and shorten their names. */
import type { Evaluator } from "../evaluator/evaluator.ts";
import { given, stringOf } from "../evaluator/read.ts";
import { none, str, unknownFrom, type Model, type Value } from "../evaluator/values.ts";
import { objectWith, within, type Models } from "./models.ts";

/** Bytes are not modelled, but those of `text.encode()` can be told from the call. */
function encodedText(bytes: Value | undefined): string | undefined {
  if (bytes?.kind !== "call" || bytes.gap) return undefined;
  const { callee } = bytes;
  if (callee.kind !== "member" || callee.name !== "encode") return undefined;
  const encoding = given(bytes, "encoding", 0);
  return !encoding || /^utf-?8$/i.test(stringOf(encoding) ?? "") ? stringOf(callee.of) : undefined;
}

const hash =
  (algorithm: string): Model =>
  (run, call) => {
    const owner = { epoch: run.epoch };
    const first = given(call, "data", 0) ?? given(call, "string") ?? call.gap;
    let text = first ? encodedText(first) : "";
    const add = (inner: Evaluator, more: string | undefined): void =>
      inner.change(
        owner,
        () => (text = text === undefined || more === undefined ? undefined : text + more),
        () => (text = undefined),
      );
    return objectWith(
      {
        update: (inner, { args, at }) => (add(inner, encodedText(args[0]?.value)), none(at)),
        hexdigest: (inner, { at }) =>
          text === undefined
            ? unknownFrom(call, at)
            : str(inner.program.surroundings.tools.hexDigest(algorithm, text), at),
      },
      call.at,
    );
  };

const algorithms = ["md5", "sha1", "sha224", "sha256", "sha384", "sha512"];

export const hashes: Models = within(
  "hashlib",
  Object.fromEntries(algorithms.map((name) => [name, hash(name)])),
);
