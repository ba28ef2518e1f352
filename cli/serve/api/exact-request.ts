/** Reads a request so that run config keeps its numbers: see `common/model/exact-numbers.ts`. */
import { Kind, parse, visit } from "graphql";
import type { DocumentNode, FloatValueNode, IntValueNode, ObjectValueNode, Source } from "graphql";
import { parseRequestParams, type Request } from "graphql-http";
import { exactNumber, parseExactly } from "../../../common/model/exact-numbers.ts";

/** For the numbers in a request's variables. */
export function readBodyExactly(
  request: Request<unknown, unknown>,
): ReturnType<typeof parseRequestParams> {
  const read = request.body as () => Promise<string>;
  const body = async (): Promise<string> => JSON.stringify(parseExactly(await read()));
  return parseRequestParams({ ...request, body });
}

/** For those that are written in the query itself. */
export function parseQueryExactly(query: string | Source): DocumentNode {
  return visit(parse(query), { IntValue: wrapped, FloatValue: wrapped });
}

/** Undefined leaves the number as it is. */
function wrapped({ value, loc }: IntValueNode | FloatValueNode): ObjectValueNode | undefined {
  const exact = exactNumber(value);
  if (typeof exact === "number") return undefined;
  return {
    kind: Kind.OBJECT,
    loc,
    fields: Object.keys(exact).map((name) => ({
      kind: Kind.OBJECT_FIELD,
      name: { kind: Kind.NAME, value: name },
      value: { kind: Kind.STRING, value },
    })),
  };
}
