/**
 * Pairs the old rows with the new ones. The values themselves are compared, and never their hashes.
 * The answer has a row for each difference: the numbers `before` and `after`, of which an added or a
 * removed row lacks one, and for each shared column whether its cell changed.
 */
import { idsOf, sameIn, type SharedColumn, type SideName, type Sides } from "./sides.ts";

export function matchByUniqueKey(sides: Sides, key: SharedColumn[]): string {
  return differences(sides, key, sides.before.comparable, sides.after.comparable, sameIn(key));
}

/**
 * Equal rows pair off first, so the counts do not depend on the order of the rows. What is left of
 * a key's rows is then paired in table order. With no key, what is left was added or removed.
 */
export function matchAsMultiset(sides: Sides, key: SharedColumn[]): string {
  const { shared, before, after } = sides;
  // Tables that share no column share no row.
  if (shared.length === 0) return differences(sides, [], before.stored, after.stored, "false");
  const values = idsOf(shared);
  const turn =
    key.length > 0 ? `row_number() over (partition by ${idsOf(key)} order by position)` : "0";
  const leftOf = (own: SideName, other: SideName): string => `(
    select *, ${turn} as turn from (
      select a.* from ${sides[own].comparable} a
      join (from uneven where in_${own} > in_${other}) b on ${sameIn(shared)}
      qualify row_number() over (partition by b.first order by a.position) > b.in_${other}))`;
  const pairing = key.length > 0 ? `${sameIn(key)} and a.turn = b.turn` : "false";
  return `
    with uneven as materialized (
      select ${values}, min(2 * position + side) as first,
        count(*) - sum(side)::bigint as in_before, sum(side)::bigint as in_after
      from (
        select *, 0 as side from ${before.comparable}
        union all select *, 1 from ${after.comparable})
      group by ${values} having in_before <> in_after)
    ${differences(sides, key, leftOf("before", "after"), leftOf("after", "before"), pairing)}`;
}

export function differences(
  { shared }: Sides,
  key: SharedColumn[],
  before: string,
  after: string,
  pairing: string,
): string {
  const flags = shared.map((column) =>
    key.includes(column) ? "false" : `a.${column.id} is distinct from b.${column.id}`,
  );
  const named = shared.map(({ id }, at) => `, ${flags[at]} as ${id}`).join("");
  return `
    select a.position as before, b.position as after ${named}
    from ${before} a full join ${after} b on ${pairing}
    where ${["a.position is null", "b.position is null", ...flags].join(" or ")}`;
}
