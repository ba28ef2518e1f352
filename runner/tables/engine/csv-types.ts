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
  return `(length(${text}) <= 15 or ${text} = ${printed} or ${digits(text)} = ${digits(printed)})`;
}

/** The first that fits is taken. A number with leading zeros is a code, and stays text. */
const candidates: Candidate[] = [
  { type: "BIGINT", pattern: whole },
  { type: "DECIMAL(38,0)", pattern: whole },
  { type: "DOUBLE", pattern: float, also: survivesFloat },
  { type: decimal, pattern: `${whole}(\\.\\d+)?` },
  { type: "BOOLEAN", pattern: "(?i)true|false" },
  { type: "DATE", pattern: date },
  { type: "TIMESTAMP", pattern: moment },
  { type: "TIMESTAMPTZ", pattern: `${moment}(Z|[-+]\\d\\d(:?\\d\\d)?)` },
];

/** Gives an expression for the column. */
export async function typedColumn(database: Database, rows: string, name: string): Promise<string> {
  // The first rows rule most types out, so that few are tried on them all.
  const matches = candidates.map(
    ({ pattern }) => `bool_and(regexp_full_match(${name}, '${pattern}'))`,
  );
  const likely = await database.row<(boolean | null)[]>(
    `select ${matches.join(", ")} from (select ${name} from ${rows} where ${name} <> '' limit 1000)`,
  );
  for (const { pattern, also, ...candidate } of candidates.filter((_, index) => likely[index])) {
    const type =
      candidate.type === decimal ? await decimalFor(database, rows, name) : candidate.type;
    if (!type) continue;
    const misfits = await database.query(
      `select 1 from ${rows} where ${name} <> '' and not (regexp_full_match(${name}, '${pattern}')
         and try_cast(${name} as ${type}) is not null and ${also?.(name) ?? "true"}) limit 1`,
    );
    if (misfits.length === 0) return `nullif(${name}, '')::${type} as ${name}`;
  }
  return name;
}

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
