/** Brings an old and a new column to one form, in which equal values are equal whatever their types. */
import { DuckDBTypeId, quotedString, type DuckDBType } from "@duckdb/node-api";

export interface Typed {
  sql: string;
  type: DuckDBType;
}

type Family = "integer" | "decimal" | "float" | "time" | "instant";

const families: [RegExp, Family][] = [
  [/^U?(TINY|SMALL|BIG)?INT(EGER)?$|^HUGEINT$/, "integer"],
  [/^DECIMAL$/, "decimal"],
  [/^(FLOAT|DOUBLE)$/, "float"],
  [/^(DATE|TIMESTAMP(_[MN]?S)?)$/, "time"],
  [/^TIMESTAMP_TZ/, "instant"],
];

export function familyOf({ typeId }: DuckDBType): Family | undefined {
  return families.find(([pattern]) => pattern.test(DuckDBTypeId[typeId]))?.[1];
}

/** The expression for `own`. That for `other` comes from swapping the two. */
export function comparable({ sql, type }: Typed, other: DuckDBType, depth = 0): string {
  const item = `item${depth}`;
  const inner = (own: Typed, otherType: DuckDBType): string =>
    comparable(own, otherType, depth + 1);

  if (isList(type) && isList(other)) {
    const each = inner({ sql: item, type: type.valueType }, other.valueType);
    return each === item ? sql : `list_transform(${sql}, lambda ${item}: ${each})`;
  }
  if (type.typeId === DuckDBTypeId.MAP && other.typeId === DuckDBTypeId.MAP) {
    const key = inner({ sql: `${item}.key`, type: type.keyType }, other.keyType);
    const value = inner({ sql: `${item}.value`, type: type.valueType }, other.valueType);
    return `list_sort(list_transform(map_entries(${sql}), lambda ${item}: {k: ${key}, v: ${value}}))`;
  }
  if (type.typeId === DuckDBTypeId.STRUCT && other.typeId === DuckDBTypeId.STRUCT) {
    // The order of the fields follows that of the rows, where a library infers it from dicts.
    const fields = [...new Set([...type.entryNames, ...other.entryNames])].sort().map((name) => {
      const own = type.entryTypes[type.entryNames.indexOf(name)];
      const theirs = other.entryTypes[other.entryNames.indexOf(name)];
      if (!own) return "null::varchar";
      const field = `struct_extract(${sql}, ${quotedString(name)})`;
      return theirs ? inner({ sql: field, type: own }, theirs) : `${field}::varchar`;
    });
    const packed = fields.map((field, at) => `f${at}: ${field}`).join(", ");
    return `case when ${sql} is not null then {${packed}} end`;
  }
  if (type.toString() === other.toString()) return sql;
  return acrossTypes({ sql, type }, other) ?? `${sql}::varchar`;
}

function isList(type: DuckDBType): type is Extract<DuckDBType, { typeId: DuckDBTypeId.LIST }> {
  return type.typeId === DuckDBTypeId.LIST;
}

/** No cast here may round, or two values that differ would count as one. */
function acrossTypes({ sql, type }: Typed, other: DuckDBType): string | undefined {
  const [own, theirs] = [familyOf(type), familyOf(other)];
  const isPair = (one: Family, another: Family): boolean =>
    (own === one && theirs === another) || (own === another && theirs === one);
  if (isPair("integer", "integer")) return `${sql}::hugeint`;
  if (isPair("float", "float")) return `${sql}::double`;
  if (isPair("integer", "float")) {
    return `{near: ${sql}::double, whole: try_cast(${sql} as hugeint)}`;
  }
  if (isPair("decimal", "decimal") || isPair("decimal", "integer")) return digitsOf(sql);
  if (isPair("decimal", "float")) {
    const exact = (own === "decimal" ? type : other).toString();
    return `{near: ${sql}::varchar::double, exact: try_cast(${sql}::varchar as ${exact})}`;
  }
  const isAgainstText = [type, other].some(({ typeId }) => typeId === DuckDBTypeId.VARCHAR);
  if (
    isPair("time", "time") ||
    isPair("instant", "instant") ||
    (isAgainstText && (own ?? theirs) === "time")
  ) {
    return `regexp_replace(${sql}::varchar, ' 00:00:00$', '')`;
  }
  if (isAgainstText && (own ?? theirs) === "float")
    return `regexp_replace(${sql}::varchar, '\\.0$', '')`;
  const isAgainstBoolean = [type, other].some(({ typeId }) => typeId === DuckDBTypeId.BOOLEAN);
  if (isAgainstBoolean && ["integer", "float"].includes(own ?? theirs ?? ""))
    return `${sql}::double`;
  return undefined;
}

/** The same whatever the scale, which adds zeros at the end and may drop the one in front. */
function digitsOf(sql: string): string {
  const whole = `regexp_replace(${sql}::varchar, '^(-?)\\.', '\\10.')`;
  return `regexp_replace(${whole}, '\\.0*$|(\\.\\d*[1-9])0+$', '\\1')`;
}
