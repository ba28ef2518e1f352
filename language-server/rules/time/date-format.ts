/** Python's `strptime` formats, as far as partition keys use them. */
import { cronParts } from "./cron.ts";

const directives: Record<string, { pattern: string; example: string } | undefined> = {
  Y: { pattern: "(?<year>\\d{4})", example: "2025" },
  y: { pattern: "\\d\\d", example: "25" },
  m: { pattern: "(?<month>1[0-2]|0?[1-9])", example: "01" },
  d: { pattern: "(?<day>3[01]|[12]\\d|[0 ]?[1-9])", example: "31" },
  H: { pattern: "(?:2[0-3]|[01]?\\d)", example: "00" },
  M: { pattern: "[0-5]?\\d", example: "00" },
  S: { pattern: "[0-5]?\\d", example: "00" },
};

// Dagster adds an offset to tell apart the two hours that share a name when the clocks go back.
const optionalOffset = "(?:[+-](?:[01]\\d|2[0-3]):?[0-5]\\d|Z)?";

/** False only when Python is sure to refuse the text. */
export function fitsFormat(text: string, format: string): boolean {
  const used = directivesIn(format);
  if (used.some((letter) => !directives[letter]) || new Set(used).size < used.length) return true;

  const pattern = format.replace(/%(.)|\s+|[^\w]/g, (token, letter?: string) => {
    if (letter !== undefined) return directives[letter]?.pattern ?? "";
    return /\s/.test(token) ? "\\s+" : `\\${token}`;
  });
  const match = new RegExp(`^${pattern}${optionalOffset}$`, "i").exec(text);
  if (!match) return false;
  const { year = 2000, month = 1, day = 1 } = match.groups ?? {};
  const daysInMonth = new Date(Date.UTC(Number(year), Number(month), 0)).getUTCDate();
  return Number(day) <= daysInMonth;
}

export function formatExample(format: string): string {
  return format.replace(/%(.)/g, (token, letter: string) => directives[letter]?.example ?? token);
}

/** The unit that the windows of `cron` differ by and that `format` does not show, if any. */
export function unitLostByFormat(cron: string, format: string): string | undefined {
  const used = directivesIn(format);
  if (used.some((letter) => !directives[letter])) return undefined;
  const [minute = "", hour = "", day = "", month = ""] = cronParts(cron);
  const recurs = (part: string, size: number): boolean =>
    part === "*" || /^\d+[,-]\d+(,|$)/.test(part) || Number(/^\*\/(\d+)$/.exec(part)?.[1]) < size;

  if (recurs(minute, 60) && !used.includes("M")) return "minute";
  if (recurs(hour, 24) && !used.includes("H")) return "hour";
  if (day === "*" && !used.includes("d")) return "day";
  if (month === "*" && !used.includes("m")) return "month";
  return undefined;
}

function directivesIn(format: string): string[] {
  return Array.from(format.matchAll(/%(.?)/g), ([, letter = ""]) => letter);
}
