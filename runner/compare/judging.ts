/** Compares an old copy with a new one, as tables or as text. */
import { differs } from "../../common/model/comparison-words.ts";
import { comparedColumns, type ValueDifference } from "../../common/model/comparison.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { CopyPair } from "../tables/contract.ts";
import type { Tables } from "../tables/tables.ts";

export async function judge(tables: Tables, pair: CopyPair): Promise<ValueDifference> {
  const { before, after } = pair;
  const value = { asset: after.asset, partition: after.partition, isFirst: !before };
  const asTables = async (): Promise<ValueDifference> => {
    const { key, keyProblem } = keyFor(pair);
    const difference = await tables.engine.call("difference", { before, after, key });
    return { ...value, kind: "table", ...difference, keyProblem };
  };
  const [old, current] = [before, after].map((copy) =>
    copy?.isPlain ? tables.copies.textOf(copy) : undefined,
  );
  if (current === undefined || (before && old === undefined)) return asTables();
  // Values that print the same may still differ, as 1 and "1" do, or two long arrays.
  const table = old === current ? await asTables() : undefined;
  if (table && differs(table)) return table;
  const { compareTexts } = await import("./text-difference.ts");
  return { ...value, kind: "text", ...compareTexts(old, current) };
}

/** "a,b" names two columns, unless one column has that name. */
function keyFor({ before, after, key }: CopyPair): { key?: string[]; keyProblem?: string } {
  if (!key || !before) return {};
  const old = comparedColumns(before.columns);
  const shared = [...comparedColumns(after.columns).keys()].filter((name) => old.has(name));
  const names = key.flatMap((it) => (shared.includes(it) ? it : it.split(/\s*,\s*/)));
  const column = names.find((name) => !shared.includes(name));
  if (column === undefined) return { key: [...new Set(names)] };
  const { problem } = refusal(
    "unknown-key-column",
    { asset: after.asset, column },
    { given: column, choices: shared },
  );
  return { keyProblem: describeProblem(problem) };
}
