/** Gives a column of text a type, but only one that loses nothing of any cell. */
import type { Database } from "./database.ts";

interface Candidate {
  type: string;
  pattern: string;
  also?: (text: string) => string;
}

const whole = "-?(0|[1-9]\\d*)";
const date = "\\d{4}-\\d\\d-\\d\\d";
const moment = `${date}[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?`;
const float = `(${whole}(\\.\\d+)?([eE][-+]?\\d+)?|NaN|nan|-?inf|-?Infinity)`;
/** Its scale is that of the longest fraction. */
const decimal = "DECIMAL";

/** Up to 15 digits always come back from a float. */
function survivesFloat(text: string): string {
  const digits = (of: string): string => `trim(regexp_replace(${of}, '[eE].*|\\D', '', 'g'), '0')`;
  const printed = `try_cast(${text} as DOUBLE)::VARCHAR`;
  return `(length(${text}) <= 15 or ${digits(text)} = ${digits(printed)})`;
}

/** The first that fits is taken. A number with leading zeros is a code, and stays text. */
const candidates: Candidate[] = [
  { type: "BIGINT", pattern: whole },
  { type: "DECIMAL(38,0)", pattern: whole },
  { type: "DOUBLE", pattern: float, also: survivesFloat },
  { type: decimal, pattern: `${whole}(\\.\\d+)?` },
  { type: "BOOLEAN", pattern: "true|false|True|False|TRUE|FALSE" },
  { type: "DATE", pattern: date },
  { type: "TIMESTAMP", pattern: moment },
  { type: "TIMESTAMPTZ", pattern: `${moment}(Z|[-+]\\d\\d(:?\\d\\d)?)` },
];

/** DuckDB is slow to plan one query of very many columns, and slower to run one for each. */
const columnsAtOnce = 64;
const sampleRows = 200;

/** Gives an expression for each of the columns. */
export async function typedColumns(
  database: Database,
  rows: string,
  names: string[],
): Promise<string[]> {
  const typed: string[] = [];
  for (let start = 0; start < names.length; start += columnsAtOnce) {
    const some = names.slice(start, start + columnsAtOnce);
    const types = await typesOf(database, rows, some);
    for (const name of some)
      typed.push(types.has(name) ? `nullif(${name}, '')::${types.get(name)} as ${name}` : name);
  }
  return typed;
}

async function typesOf(
  database: Database,
  rows: string,
  names: string[],
): Promise<Map<string, string>> {
  // The first rows rule most types out, so that few are tried on them all.
  const sample = await database.query<(string | null)[]>(
    `select ${names.join(", ")} from ${rows} limit ${sampleRows}`,
  );
  let open = names.map((name, at) => {
    const cells = sample.map((row) => row[at] ?? "").filter(Boolean);
    const left = candidates.filter(({ pattern }) => {
      const shape = new RegExp(`^(${pattern})$`);
      return cells.every((cell) => shape.test(cell));
    });
    return { name, left };
  });
  const types = new Map<string, string>();
  for (;;) {
    const trials = [];
    for (const { name, left } of open) {
      const [next, ...rest] = left;
      const type = next?.type === decimal ? await decimalFor(database, rows, name) : next?.type;
      if (next && type)
        trials.push({ name, left: rest, type, test: fits(name, { ...next, type }) });
    }
    if (trials.length === 0) return types;
    const verdicts = await database.row<(boolean | null)[]>(
      `select ${trials.map(({ test }) => test).join(", ")} from ${rows}`,
    );
    for (const { name, type } of trials.filter((_, at) => verdicts[at])) types.set(name, type);
    open = trials.filter((_, at) => verdicts[at] === false);
  }
}

/** Null for a column with no values. Most cells print back as they were, which is quick to see. */
function fits(name: string, { type, pattern, also }: Candidate): string {
  const value = `try_cast(${name} as ${type})`;
  return `bool_and(case when ${name} is null or ${name} = '' then null
    when ${value}::VARCHAR = ${name} then true
    when ${value} is null or not regexp_full_match(${name}, '${pattern}') then false
    else ${also?.(name) ?? "true"} end)`;
}

/** A longer fraction fits no decimal, and so leaves the column as text. */
async function decimalFor(
  database: Database,
  rows: string,
  name: string,
): Promise<string | undefined> {
  const [scale] = await database.row<[bigint]>(
    `select max(length(split_part(${name}, '.', 2))) from ${rows}`,
  );
  return scale <= 38 ? `DECIMAL(38,${scale})` : undefined;
}
