import type { core } from "zod/mini";

/** Names the first place at which a value fails its schema. The value may be secret, and is not quoted. */
export function describeMismatch({ issues: [issue] }: core.$ZodError): string {
  const place = issue?.path.length ? issue.path.join(".") : "the whole";
  return `${place} is not ${issue && "expected" in issue ? `of type ${issue.expected}` : "valid"}`;
}
