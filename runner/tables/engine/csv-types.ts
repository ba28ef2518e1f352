/** Gives a column of text a type, but only one that loses nothing of any cell. */
import type { Database } from "./database.ts";

const whole = "-?(0|[1-9]\\d*)";
const date = "\\d{4}-\\d\\d-\\d\\d";
const moment = `${date}[ T]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6})?)?`;
// A float prints with at most 17 digits. An integer of over 15 may not be one.
const float = `(${whole}(\\.\\d+)?([eE][-+]?\\d+)?|NaN|nan|-?inf|-?Infinity)`;
const fitsFloat = (text: string): string =>
  `(length(${text}) <= 15 or length(trim(regexp_replace(${text}, '[eE].*|\\D', '', 'g'), '0'))
    <= if(regexp_matches(${text}, '[.eE]'), 17, 15))`;

/** The first that fits is taken. A number with leading zeros is a code, and stays text. */
const candidates: { type: string; pattern: string; also?: (text: string) => string }[] = [
  { type: "BIGINT", pattern: whole },
  { type: "DECIMAL(38,0)", pattern: whole },
  { type: "DOUBLE", pattern: float, also: fitsFloat },
  { type: "DECIMAL(38,18)", pattern: `${whole}(\\.\\d{1,18})?` },
  { type: "BOOLEAN", pattern: "(?i)true|false" },
  { type: "DATE", pattern: date },
  { type: "TIMESTAMP", pattern: moment },
  { type: "TIMESTAMPTZ", pattern: `${moment}(Z|[-+]\\d\\d(:?\\d\\d)?)` },
];

/** Gives an expression for each of the columns. */
export async function typeTexts(
  database: Database,
  rows: string,
  names: string[],
): Promise<string[]> {
  const fits = (name: string, { type, pattern, also }: (typeof candidates)[number]): string =>
    `bool_and(regexp_full_match(${name}, '${pattern}') and try_cast(${name} as ${type}) is not null
      and ${also?.(name) ?? "true"}) filter (${name} <> '')`;
  const typed: string[] = [];
  for (const name of names) {
    // The first rows rule most types out, so that few are tried on them all.
    const likely = await database.row<(boolean | null)[]>(
      `select ${candidates.map((it) => fits(name, it)).join(", ")}
       from (select ${name} from ${rows} where ${name} <> '' limit 1000)`,
    );
    let expression = name;
    for (const candidate of candidates.filter((_, index) => likely[index])) {
      const [isFit] = await database.row<[boolean]>(`select ${fits(name, candidate)} from ${rows}`);
      if (!isFit) continue;
      expression = `nullif(${name}, '')::${candidate.type} as ${name}`;
      break;
    }
    typed.push(expression);
  }
  return typed;
}
