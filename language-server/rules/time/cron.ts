/** Judges cron strings by Dagster's dialect, which differs from that of JavaScript's libraries. */

export interface CronFault {
  /** An oversized step is accepted, and does not do what it says. */
  kind: "invalid" | "oversized-step";
  message: string;
}

interface CronField {
  name: string;
  low: number;
  high: number;
  /** Names for the values, from `low` up. */
  words?: string[];
}

const months = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const weekdays = "sun mon tue wed thu fri sat".split(" ");

const cronFields: CronField[] = [
  { name: "minute", low: 0, high: 59 },
  { name: "hour", low: 0, high: 23 },
  { name: "day of the month", low: 1, high: 31 },
  { name: "month", low: 1, high: 12, words: months },
  { name: "day of the week", low: 0, high: 7, words: weekdays },
];

const aliases = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
]);

// Last and nth days, and random values: rare, and left for Dagster to judge.
const extendedSyntax = /#|(?:^|[,-])l\d*(?:$|[,/])|^r(?:$|[(/])/;

export function cronParts(cron: string): string[] {
  const text = cron.toLowerCase();
  return (aliases.get(text) ?? text).split(/\s+/).filter((part) => part !== "");
}

export function cronFault(cron: string): CronFault | undefined {
  const parts = cronParts(cron);
  if (cron.startsWith("@") && parts.length === 1) {
    return invalid(`\`${cron}\` is not one of ${[...aliases.keys()].join(", ")}.`);
  }
  if (parts.length !== cronFields.length) {
    return invalid(
      `A cron string has five fields (minute, hour, day, month, weekday), and this has ${parts.length}.`,
    );
  }
  const faults = cronFields.flatMap((field, index) => fieldFaults(field, parts[index] ?? ""));
  if (/^3[01] (0?2|feb)$/.test(parts.slice(2, 4).join(" "))) {
    faults.push(invalid("February has no such day."));
  }
  return faults.find(({ kind }) => kind === "invalid") ?? faults[0];
}

function fieldFaults(field: CronField, text: string): CronFault[] {
  if (extendedSyntax.test(text) || (text === "?" && field.name.startsWith("day"))) return [];
  return text.split(",").flatMap((item) => itemFault(field, item) ?? []);
}

function itemFault(field: CronField, item: string): CronFault | undefined {
  const match = /^(?:\*|(\w+)(?:-(\w+))?)(?:\/(\d+))?$/.exec(item);
  if (!match)
    return invalid(`\`${item}\` is not a value, a range or a step for the ${field.name}.`);
  const [, from, to, step] = match;

  const stray = [from, to].find((word) => word !== undefined && valueOf(field, word) === undefined);
  if (stray !== undefined) {
    return invalid(`The ${field.name} goes from ${field.low} to ${field.high}, not \`${stray}\`.`);
  }
  if (step === undefined) return undefined;
  if (Number(step) === 0) return invalid("A step cannot be 0.");

  const size = field.high - field.low + 1;
  if (Number(step) <= size) return undefined;
  const message = `The ${field.name} starts over after ${field.high}, so a step of ${step} matches only its first value, and the schedule ticks more often than it says. Use a list of cron strings.`;
  return { kind: "oversized-step", message };
}

function valueOf({ low, high, words = [] }: CronField, word: string): number | undefined {
  if (words.includes(word)) return low + words.indexOf(word);
  const value = /^\d+$/.test(word) ? Number(word) : NaN;
  return value >= low && value <= high ? value : undefined;
}

function invalid(message: string): CronFault {
  return { kind: "invalid", message };
}
