/** The part of `re` that shapes names, on patterns that JavaScript reads the same way. */
import { bindMethod } from "../evaluator/calls.ts";
import type { Evaluator } from "../evaluator/evaluator.ts";
import { allKnown, given, numberOf, stringOf } from "../evaluator/read.ts";
import { external, none, type Call, type Model, type Value } from "../evaluator/values.ts";
import { dictFrom, fromPlain, objectWith, unreadable, within, type Models } from "./models.ts";

// A pattern can take exponential time. These repeat no group, and run on short names.
const riskyPattern = /\)[*+{]|\\[1-9AZ]|\(\?[^:=!<]/;
const maxRepeats = 4;
const maxSubjectLength = 120;

function compile(python: string, subject: string, flags: string): RegExp | undefined {
  const pattern = python.replaceAll("(?P<", "(?<");
  const repeats = pattern.match(/[*+{]/g)?.length ?? 0;
  // Outside ASCII, the two disagree on what `\w` is.
  const isPlain = subject.length <= maxSubjectLength && !/[^ -~]/.test(subject);
  if (riskyPattern.test(pattern) || repeats > maxRepeats || !isPlain) return undefined;
  try {
    return new RegExp(pattern, flags);
  } catch {
    return undefined;
  }
}

/** The call's string arguments. Flags and counts are not modelled, so with those there are none. */
function textsOf(call: Call, ...names: string[]): string[] {
  const texts = names.map((name, position) => stringOf(given(call, name, position)));
  return allKnown(texts) && call.args.length === names.length && !call.gap ? texts : [];
}

const onSubject =
  (
    flags: string,
    compute: (run: Evaluator, pattern: RegExp, text: string, call: Call) => Value,
    suffix = "",
  ): Model =>
  (run, call) => {
    const [pattern, text] = textsOf(call, "pattern", "string");
    if (pattern === undefined || text === undefined) return unreadable(call);
    const expression = compile(suffix ? `(?:${pattern})${suffix}` : pattern, text, flags);
    return expression ? compute(run, expression, text, call) : unreadable(call);
  };

function firstMatch(run: Evaluator, pattern: RegExp, text: string, call: Call): Value {
  const match = pattern.exec(text);
  if (!match) return none(call.at);
  const textValue = (group: string | undefined): Value => fromPlain(run, group ?? null, call);
  const group: Model = (_, use) => {
    const which = use.args[0]?.value;
    const [name, index] = [stringOf(which), which ? numberOf(which) : 0];
    if (name !== undefined) return textValue(match.groups?.[name]);
    return index === undefined ? unreadable(use) : textValue(match[index]);
  };
  const named = Object.entries(match.groups ?? {}).map(
    ([name, each]) => [name, textValue(each)] as const,
  );
  return objectWith(
    {
      group,
      __getitem__: group,
      groups: (inner) => inner.sequence("tuple", match.slice(1).map(textValue), call.at),
      groupdict: (inner) => dictFrom(inner, named, call.at),
    },
    call.at,
  );
}

const functions: Models = {
  match: onSubject("y", firstMatch),
  fullmatch: onSubject("y", firstMatch, "$"),
  search: onSubject("", firstMatch),
  split: onSubject("", (run, pattern, text, call) => fromPlain(run, text.split(pattern), call)),
  sub(run, call) {
    const [pattern, replacement = "", text = ""] = textsOf(call, "pattern", "repl", "string");
    const expression =
      pattern === undefined || /\\\D/.test(replacement) ? undefined : compile(pattern, text, "g");
    const template = replacement.replaceAll("$", "$$$$").replace(/\\(\d)/g, "$$$1");
    return fromPlain(run, expression && text.replace(expression, template), call);
  },
};

export const patterns = within<Model>("re", {
  ...functions,
  compile(_, call) {
    const [pattern, flags] = call.args;
    if (!pattern || flags) return call;
    const method = (name: string): Value =>
      bindMethod(external(`re.${name}`, call.at), pattern.value, call.at);
    const methods = Object.fromEntries(Object.keys(functions).map((name) => [name, method(name)]));
    return objectWith({ ...methods, pattern: pattern.value }, call.at);
  },
});
