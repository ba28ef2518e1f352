/** Looks for a sample of the smaller table's rows in the larger one, by a key. */
import { idsOf, sameIn, type SharedColumn, type Sides } from "./sides.ts";

export const sampleRows = 4_096;

/** The shares are of the sample. They steer the work, and no count rests on them. */
export interface Overlap {
  found: number;
  /** The commonest distance from a row's new position to its old one. */
  shift: number;
  foundAtShift: number;
}

export async function overlapOf(sides: Sides, key: SharedColumn[]): Promise<Overlap> {
  const { before, after } = sides;
  const [smaller, larger, sign] =
    before.rows <= after.rows ? [before, after, 1] : [after, before, -1];
  if (smaller.rows === 0) return { found: 1, shift: 0, foundAtShift: 0 };
  const step = Math.ceil((smaller.rows + 1) / sampleRows);
  // The sample is grouped, or a key that repeats would multiply the rows of the join.
  const shifts = await sides.database.query<[bigint, bigint]>(
    `select shift, sum(size) from (
       select ${sign} * (a.first - min(b.position)) as shift, a.size from (
         select ${idsOf(key)}, min(position) as first, count(*) as size
         from ${smaller.comparable} where position % ${step} = 0 group by ${idsOf(key)}) a
       join ${larger.comparable} b on ${sameIn(key)} group by a.first, a.size)
     group by shift order by 2 desc`,
  );
  const sampled = Math.ceil(smaller.rows / step);
  const [shift = 0, atShift = 0] = shifts[0]?.map(Number) ?? [];
  const found = shifts.reduce((sum, [, size]) => sum + Number(size), 0);
  return { found: found / sampled, shift, foundAtShift: atShift / sampled };
}
