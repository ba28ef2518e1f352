/** Compares our verdicts on generated input with those of Dagster, Pydantic and PyYAML. */
import { beforeAll, expect, test } from "vitest";
import { readScalar } from "../../common/model/config/yaml-scalar.ts";
import { reportOn } from "../../language-server/rules/testing/check.ts";
import { cronFault } from "../../language-server/rules/time/cron.ts";
import { fitsFormat } from "../../language-server/rules/time/date-format.ts";
import { Generator } from "./generate.ts";
import { askPython } from "./support.ts";

const seed = Number(process.env.SEED ?? 1);
const [schemaCount, valuesEach] = [120, 12];

const generator = new Generator(seed);
const jobs: string[] = [];
const calls: { kind: "dict" | "constructor"; source: string }[] = [];
for (let n = 0; n < schemaCount; n++) {
  const config = n % 2 === 0 ? generator.configClass(2) : undefined;
  const schema = config ?? generator.legacy(3);
  const op = config
    ? `@dg.op\ndef op${n}(config: ${schema.source}): ...`
    : `@dg.op(config_schema=${schema.source})\ndef op${n}(): ...`;
  jobs.push(op, `@dg.job\ndef job${n}(): op${n}()`);
  for (let each = 0; each < valuesEach; each++) {
    calls.push({
      kind: "dict",
      source: `job${n}.execute_in_process({"ops": {"op${n}": {"config": ${schema.value()}}}})`,
    });
    if (config)
      calls.push({ kind: "constructor", source: `${config.source}(${config.keywords()})` });
  }
}
const imports = [
  "from enum import Enum",
  "from typing import List, Literal, Optional, Union",
  "import dagster as dg",
  "from pydantic import Field",
];
const head = [...imports, ...generator.declarations, ...jobs].join("\n");
const source = [head, ...calls.map((call, index) => `def trial${index}(): ${call.source}`)].join(
  "\n",
);

const times = <Value>(count: number, draw: () => Value) => Array.from({ length: count }, draw);
const word = (choices: string) => generator.pick(...choices.split("|"));

const scalars = times(1500, () =>
  times(generator.pick(1, 2, 3, 4), () =>
    word("0|0|1|7|9|30|.|_|:5|e+1|e3|-|+|0x|0b|f|no|On|y|null|~"),
  ).join(""),
);
const cronField = () =>
  generator.oneIn(2)
    ? "*"
    : word("0|1|2|7|12|23|31|60|1-5|5-1|*/2|*/0|1,2|3/4|mon|feb|MON-FRI|?|x|1-|,");
const crons = times(1500, () => times(generator.pick(4, 5, 5, 5, 5, 6), cronField).join(" "));
const dates = times(1500, () => [
  [word("2024|2023|24"), word("02|2|12|13"), word("01|1|29|31")].join(word("-|-|/|")) +
    word("||-00:00|-24:00| 1"),
  word("%Y-%m-%d|%Y/%m/%d|%Y%m%d|%Y-%m-%d-%H:%M|%y-%m-%d %H"),
]);

let real: {
  trials: (string | null)[];
  scalars: ([string, unknown] | null)[];
  crons: boolean[];
  dates: boolean[];
};
let trials: { kind: string; source: string; accepted: boolean; errors: string[] }[];

beforeAll(async () => {
  const asking = askPython("verdicts.py", [], {
    source,
    trials: calls.map((_, index) => `trial${index}`),
    scalars,
    crons,
    dates,
  });
  const { diagnostics } = await reportOn({ "definitions.py": source });
  real = await asking;
  const firstLine = head.split("\n").length;
  expect(diagnostics.filter(({ span }) => span.start.line < firstLine)).toEqual([]);
  trials = calls.map((call, index) => {
    const errors = diagnostics.filter(
      ({ span, severity }) => severity === "error" && span.start.line === firstLine + index,
    );
    return {
      ...call,
      accepted: real.trials[index] === null,
      failure: real.trials[index],
      errors: errors.map(({ message }) => message),
    };
  });
});

test("run config gets the verdict of Dagster and Pydantic together", () => {
  const dicts = trials.filter(({ kind }) => kind === "dict");
  expect(dicts.filter(({ accepted, errors }) => accepted === errors.length > 0)).toEqual([]);
  const share = dicts.filter(({ accepted }) => accepted).length / dicts.length;
  expect(Math.min(share, 1 - share), "both verdicts are common").toBeGreaterThan(0.25);
});

test("a constructor that works is never marked, and most that fail are", () => {
  const constructors = trials.filter(({ kind }) => kind === "constructor");
  expect(constructors.filter(({ accepted, errors }) => accepted && errors.length > 0)).toEqual([]);
  const failing = constructors.filter(({ accepted }) => !accepted);
  expect(failing.filter(({ errors }) => errors.length > 0).length / failing.length).toBeGreaterThan(
    0.6,
  );
});

test("unquoted YAML scalars mean what they do to PyYAML", () => {
  const pythonTypes = { null: "NoneType", string: "str", int: "int", float: "float", bool: "bool" };
  const readable = scalars
    .map((text, index) => [text, real.scalars[index]] as const)
    .filter(([, read]) => read);
  const ours = readable.map(([text]) => [
    text,
    [pythonTypes[readScalar(text).kind], readScalar(text).value],
  ]);
  expect(ours).toEqual(readable);
});

test("cron strings and dates are refused exactly when Dagster refuses them", () => {
  expect(
    crons.filter((cron, index) => (cronFault(cron)?.kind === "invalid") === real.crons[index]),
  ).toEqual([]);
  expect(
    dates.filter(([text, format], index) => fitsFormat(text, format) !== real.dates[index]),
  ).toEqual([]);
});
