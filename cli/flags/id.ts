import { Refusal } from "../exit.ts";

/** The one whose id starts with `prefix`, or with none given the first. */
export function byPrefix<Item extends { id: string }>(
  newestFirst: Item[],
  prefix: string | undefined,
  noun: "run" | "backfill",
): Item {
  // A script's unset variable must not stand for the latest.
  if (prefix === "") throw new Refusal(`The ${noun}'s id is empty.`);
  const [found, other] = newestFirst.filter(({ id }) => id.startsWith(prefix ?? ""));
  if (!found)
    throw new Refusal(prefix ? `No ${noun}'s id starts with ${prefix}.` : `No ${noun}s yet.`);
  if (prefix && other)
    throw new Refusal(`Several ${noun}s' ids start with ${prefix}. Give more of it.`);
  return found;
}
