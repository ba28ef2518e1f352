/** The methods of strings. */
import { attributeOf } from "../evaluator/attributes.ts";
import { itemAt } from "../evaluator/containers.ts";
import { limits } from "../evaluator/limits.ts";
import { allKnown, argumentOf, given, itemsOf, positionals, stringOf } from "../evaluator/read.ts";
import { fillTemplate, formatValue } from "../evaluator/text.ts";
import { int, isSequence, str, unknownFrom, type Model } from "../evaluator/values.ts";
import { dedent } from "../syntax/strings.ts";
import {
  fromPlain,
  itemsAt,
  numberAt,
  onStrings,
  unreadable,
  within,
  type Models,
} from "./models.ts";

const capitalize = (text: string): string =>
  text.slice(0, 1).toUpperCase() + text.slice(1).toLowerCase();

function strip(text: string, sides: "left" | "right" | "both", letters = " \t\n\r\f\v"): string {
  let [from, to] = [0, text.length];
  while (sides !== "right" && from < to && letters.includes(text.charAt(from))) from++;
  while (sides !== "left" && from < to && letters.includes(text.charAt(to - 1))) to--;
  return text.slice(from, to);
}

function partition(text: string, separator: string, index: number, whole: 0 | 2): string[] {
  if (index < 0) return ["", "", ""].with(whole, text);
  return [text.slice(0, index), separator, text.slice(index + separator.length)];
}

const affix =
  (test: (text: string, part: string) => boolean): Model =>
  (run, call) => {
    const [self, wanted] = positionals(call);
    const text = stringOf(self);
    const parts = (isSequence(wanted) ? itemsOf(wanted) : [wanted]).map(stringOf);
    return fromPlain(
      run,
      text !== undefined && allKnown(parts) ? parts.some((part) => test(text, part)) : undefined,
      call,
    );
  };

const split =
  (fromRight: boolean): Model =>
  (run, call) => {
    const [text, most] = [stringOf(call.args[0]?.value), numberAt(call, "maxsplit", 2, -1)];
    const separator = given(call, "sep", 1);
    const mark = separator ? stringOf(separator) : " ";
    if (text === undefined || most === undefined || !mark) return unreadable(call);
    const parts = separator ? text.split(mark) : text.split(/\s+/).filter(Boolean);
    const cut = fromRight ? parts.length - most : most;
    if (most < 0 || parts.length <= most + 1) return fromPlain(run, parts, call);
    const [head, tail] = [parts.slice(0, cut), parts.slice(cut)];
    return fromPlain(
      run,
      fromRight ? [head.join(mark), ...tail] : [...head, tail.join(mark)],
      call,
    );
  };

const format: Model = (run, call) => {
  const [self, ...values] = positionals(call);
  const template = stringOf(self);
  if (template === undefined) return unreadable(call);
  let next = 0;
  return fillTemplate(
    template,
    /\{\{|\}\}|\{(\w*)((?:\.\w+|\[\w+\])*)(?:!(\w))?(?::([^{}]*))?\}/g,
    call.at,
    (match) => {
      const [whole, name, path = "", conversion, specification = ""] = match;
      if (name === undefined) return whole.slice(1);
      let value = /^\d*$/.test(name)
        ? values[name === "" ? next++ : Number(name)]
        : argumentOf(call, name)?.value;
      for (const [, attribute, key = ""] of path.matchAll(/\.(\w+)|\[(\w+)\]/g)) {
        const index = /^\d+$/.test(key) ? int(Number(key), call.at) : str(key, call.at);
        value &&= attribute
          ? attributeOf(run, value, attribute, call.at)
          : itemAt(run, value, index, call.at);
      }
      return (
        (value && formatValue(run, value, specification, conversion)) ?? unknownFrom(value, call.at)
      );
    },
  );
};

export const strings: Models = {
  ...within<Model>("builtins.str", {
    lower: onStrings((text) => text.toLowerCase()),
    casefold: onStrings((text) => text.toLowerCase()),
    upper: onStrings((text) => text.toUpperCase()),
    capitalize: onStrings(capitalize),
    title: onStrings((text) => text.replace(/\p{L}+/gu, capitalize)),
    strip: onStrings((text, ...[letters]) => strip(text, "both", letters)),
    lstrip: onStrings((text, ...[letters]) => strip(text, "left", letters)),
    rstrip: onStrings((text, ...[letters]) => strip(text, "right", letters)),
    replace: onStrings((text, old, replacement) =>
      text.length * replacement.length > limits.size * 10
        ? undefined
        : text.replaceAll(old, () => replacement),
    ),
    removeprefix: onStrings((text, prefix) =>
      text.startsWith(prefix) ? text.slice(prefix.length) : text,
    ),
    removesuffix: onStrings((text, suffix) =>
      text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
    ),
    partition: onStrings((text, mark) => partition(text, mark, text.indexOf(mark), 0)),
    rpartition: onStrings((text, mark) => partition(text, mark, text.lastIndexOf(mark), 2)),
    splitlines: onStrings((text) => (text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/))),
    find: onStrings((text, part) => text.indexOf(part)),
    count: onStrings((text, part) => text.split(part).length - 1),
    isdigit: onStrings((text) => /^\d+$/.test(text)),
    isalpha: onStrings((text) => /^\p{L}+$/u.test(text)),
    isalnum: onStrings((text) => /^[\p{L}\d]+$/u.test(text)),
    isupper: onStrings((text) => text === text.toUpperCase() && text !== text.toLowerCase()),
    startswith: affix((text, part) => text.startsWith(part)),
    endswith: affix((text, part) => text.endsWith(part)),
    split: split(false),
    rsplit: split(true),
    format,
    zfill(run, call) {
      const width = numberAt(call, "width", 1, 0) ?? Infinity;
      return fromPlain(
        run,
        width < limits.size ? stringOf(call.args[0]?.value)?.padStart(width, "0") : undefined,
        call,
      );
    },
    join(run, call) {
      const { items, gap } = itemsAt(run, call, 1);
      const [separator, texts] = [stringOf(call.args[0]?.value), items.map(stringOf)];
      if (gap || separator === undefined || !allKnown(texts))
        return gap ?? unknownFrom(items[texts.indexOf(undefined)], call.at);
      run.spend(texts.reduce((length, text) => length + text.length + separator.length, 0) >> 6);
      return fromPlain(run, texts.join(separator), call);
    },
  }),
  "textwrap.dedent": onStrings(dedent),
};
