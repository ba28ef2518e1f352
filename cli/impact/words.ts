import type { Impact } from "../../common/model/impact.ts";

export function shortCommit({ base }: Impact): string {
  return base.commit.slice(0, 7);
}

/** A name from a branch under review must not move the cursor, or start a line of its own. */
export function onOneLine(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
