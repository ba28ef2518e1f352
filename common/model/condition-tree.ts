/** How the parts of an automation condition are shown: in the terminal, a hover and the asset's page. */
import type { ConditionPart } from "./explanation.ts";

const maxNamed = 3;
// A part that would take longer to spell out leaves that to the parts inside it.
const maxFormulaLength = 70;

const headings: Partial<Record<ConditionPart["operator"], string>> = {
  and: "all of",
  or: "any of",
  not: "not",
  since: "the first, since the second",
  "newly-true": "newly true",
};

export function titleOf(part: ConditionPart): string {
  const formula = formulaOf(part);
  const isSpelt = formula.length <= maxFormulaLength;
  return part.label ?? (isSpelt ? formula : (headings[part.operator] ?? formula));
}

/** "(newly_missing or any_deps_updated) since handled" */
function formulaOf({ operator, name, label, parts }: ConditionPart): string {
  if (label !== undefined) return label;
  if (operator === "other") return name;
  const operands = (): string[] =>
    parts.map((each) => {
      const isCompound = each.label === undefined && ["and", "or", "since"].includes(each.operator);
      return isCompound ? `(${formulaOf(each)})` : formulaOf(each);
    });
  if (headings[operator] === undefined || parts.length === 0) {
    return name
      .replace(/^[A-Z]+(_[A-Z]+)+/, (shouted) => shouted.toLowerCase())
      .replace(/^(cron_tick_passed\()cron_schedule=(.*), cron_timezone=/, "$1$2, ");
  }
  if (operator === "not" || operator === "newly-true")
    return `${operator === "not" ? "not" : "newly"} ${operands().join("")}`;
  return operands().join(` ${operator} `);
}

/** "true", "not needed", or "true for 2 of 30: east, north". */
export function describeVerdict({ holds, partitions }: ConditionPart): string {
  if (holds === undefined) return "not needed";
  if (!partitions) return String(holds);
  const { asked, holding, latest } = partitions;
  if (holding === 0) return asked > 1 ? `false for all ${asked}` : "false";
  if (holding === asked && asked > maxNamed) return `true for all ${asked}`;
  const share = asked > holding ? ` ${holding} of ${asked}:` : "";
  return `true for${share} ${holding > latest.length ? "…, " : ""}${latest.join(", ")}`;
}

export function markOf({ holds }: ConditionPart): string {
  return holds === undefined ? "·" : holds ? "✓" : "✗";
}

/** What lies inside a part that was not needed says nothing. */
export function shownParts({ holds, parts }: ConditionPart): ConditionPart[] {
  return holds === undefined ? [] : parts;
}

/** Whether `inner` is a reason why `outer` came out as it did, and so is worth unfolding. */
export function decides(outer: ConditionPart, inner: ConditionPart): boolean {
  if (outer.operator === "since") return inner === outer.parts[0] || inner.holds === true;
  // If no dependency matches, or all do, none of them stands out.
  if (outer.operator === (outer.holds ? "all" : "any")) return false;
  return outer.parts.length === 1 || inner.holds === outer.holds;
}

export interface Row {
  depth: number;
  part: ConditionPart;
}

/** Top down. With `brief`, a part that decides nothing stays folded. */
export function rowsOf(part: ConditionPart, { brief = false } = {}, depth = 0): Row[] {
  const inner = shownParts(part).flatMap((each) =>
    brief && !decides(part, each)
      ? { depth: depth + 1, part: each }
      : rowsOf(each, { brief }, depth + 1),
  );
  return [{ depth, part }, ...inner];
}
