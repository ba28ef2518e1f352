/** The forms that every command's output shares. */

export function printJson(data: unknown): void {
  console.log(JSON.stringify(data, undefined, 2));
}

/** As 2025-06-02 14:30:00, which is how Swedish writes it. */
export function localTime(time: number): string {
  return new Date(time).toLocaleString("sv");
}
