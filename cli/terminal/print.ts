/** The forms that every command's output shares. */
import { stringifyExactly } from "../../common/model/exact-numbers.ts";

export function printJson(data: unknown): void {
  // JSON leaves these control characters as they are, and a terminal would act on them.
  const escaped = (it: string): string => `\\u00${it.charCodeAt(0).toString(16)}`;
  console.log(stringifyExactly(data, 2).replaceAll(/[\x7f-\x9f]/g, escaped));
}

export function printReport({ json }: { json?: boolean }, data: unknown, text: string): void {
  if (json) printJson(data);
  else console.log(text);
}

/** As 2025-06-02 14:30:00, which is how Swedish writes it. */
export function localTime(time: number): string {
  return new Date(time).toLocaleString("sv");
}
