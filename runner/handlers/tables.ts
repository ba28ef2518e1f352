/** Answers the calls that copy a value and read the copy. */
import type { InstanceId } from "../../common/model/instance.ts";
import { firstPage } from "../../common/model/table-page.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { TableCalls } from "../../common/protocol/tables.ts";
import { outcomeOf } from "../outcomes.ts";
import type { Runner } from "../runner.ts";

export function tableHandlers({ tables }: Runner): Handlers<TableCalls, InstanceId> {
  const { engine } = tables;
  return {
    preview: ({ rows: wanted, ...request }) =>
      outcomeOf(async () => {
        const copy = await tables.copyOf(request);
        const { cellLength, cells } = firstPage;
        const limit = wanted ?? Math.min(firstPage.rows, Math.ceil(cells / copy.columns.length));
        const { rows, labels } = await engine.call("rows", { copy, offset: 0, limit, cellLength });
        return { copy, rows, labels, text: copy.isPlain ? tables.copies.textOf(copy) : undefined };
      }),
    tableRows: (request) =>
      outcomeOf(() => engine.call("rows", { ...request, copy: tables.copies.use(request.copy) })),
    tableProfile: (request) =>
      outcomeOf(() =>
        engine.call("profile", { ...request, copy: tables.copies.use(request.copy) }),
      ),
  };
}
