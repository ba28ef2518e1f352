/** The attributes that each type of component takes. */
import { cachedBy } from "../../../common/collections.ts";
import type { ConfigType } from "../../../common/model/config/schema.ts";
import type { LibraryComponent } from "../../../common/model/graph.ts";
import type { Analysis } from "../analysis.ts";
import type { Value } from "../evaluator/values.ts";
import type { Mapping } from "../jinja/engine.ts";
import { classAttributes } from "./class-schema.ts";
import { fromJsonSchema } from "./json-schema.ts";
import { knownSchemas } from "./known-schemas.ts";

export interface AttributeSchema {
  type: ConfigType;
  /** Whether it is that of the release which Daglens knows, and not of what is installed. */
  isAssumed: boolean;
}

/** The libraries' types that the last load met, and those that are known without one. */
export function libraryTypes({ graph }: Analysis): string[] {
  return [
    ...new Set([...knownSchemas.keys(), ...(graph.components ?? []).map(({ type }) => type)]),
  ];
}

export function attributesOf(analysis: Analysis, type: Value): AttributeSchema | undefined {
  if (type.kind === "external") return librarySchema(analysis, type.name);
  if (type.kind !== "class") return undefined;
  const base = type.externalBases.find((name) => !/^(dagster|pydantic)\./.test(name));
  const inherited = base === undefined ? undefined : librarySchema(analysis, base);
  const own = classAttributes(
    type,
    base !== undefined && inherited ? { base, type: inherited.type } : undefined,
  );
  return own && { type: own, isAssumed: !!inherited?.isAssumed };
}

const converted = cachedBy(({ schema }: LibraryComponent) => fromJsonSchema(schema as Mapping));

/** A class may be named by any module of its package that has it. */
function librarySchema({ graph }: Analysis, name: string): AttributeSchema | undefined {
  const short = (dotted: string): string => dotted.replace(/\..*\./, ".");
  const loaded = graph.components?.find(({ type }) => short(type) === short(name));
  const known = knownSchemas.get(name);
  if (loaded) return { type: converted(loaded), isAssumed: false };
  return known && { type: known, isAssumed: true };
}
