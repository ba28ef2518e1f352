/** Guesses what was meant by a key or a value that the validator has refused. */
import { nearest } from "../nearest.ts";
import { listNames } from "./describe.ts";
import { fieldNamed, fieldsOf, type ConfigField, type ConfigType } from "./schema.ts";
import type { ConfigValue } from "./value.ts";

export interface Advice {
  /** A sentence, or nothing. */
  text: string;
  /** What to write in place of the refused token. */
  replacement?: ConfigValue;
  /** The field that the refused key stands for, which therefore is not also called missing. */
  meant?: ConfigField;
}

// `ops` → graph → `ops` → op → `config` is as far as people misplace a key.
const maxMisplacedDepth = 4;

/** `unused` holds the fields at this level that the config does not set. */
export function adviseOnKey(type: ConfigType, unused: ConfigField[], name: string): Advice {
  const rename = (meant: ConfigField, text: string): Advice => ({
    text,
    meant,
    replacement: { kind: "string", value: meant.name },
  });
  const aliased = unused.find((field) => field.attribute === name);
  if (aliased) return rename(aliased, `Config uses its alias, \`${aliased.name}\`.`);

  const [meant, ...below] = pathDownTo(fieldsOf(type), name) ?? [];
  if (meant) {
    const path = [meant, ...below].map((field) => field.name).join(".");
    return { text: `It belongs under \`${path}\`.`, meant };
  }

  const names = unused.map((field) => field.name);
  const similar = names.find((other) => lastPart(other) === lastPart(name)) ?? nearest(name, names);
  const near = similar === undefined ? undefined : fieldNamed(type, similar);
  if (near) return rename(near, `Did you mean \`${near.name}\`?`);

  const known = fieldsOf(type).map((field) => field.name);
  return { text: known.length > 0 ? `Expected ${listNames(known, "or")}.` : "Nothing goes here." };
}

/** An asset's op is named after its key, with `__` between the parts. */
function lastPart(name: string): string | undefined {
  return name.split(/__|[/.]/).at(-1);
}

function pathDownTo(fields: ConfigField[], name: string): ConfigField[] | undefined {
  let paths = fields.map((field) => ({ path: [field], type: field.type }));
  for (let depth = 0; depth < maxMisplacedDepth; depth++) {
    const found = paths.find(({ type }) => fieldNamed(type, name));
    if (found) return found.path;
    paths = paths.flatMap(({ path, type }) =>
      fieldsOf(type).map((field) => ({ path: [...path, field], type: field.type })),
    );
  }
  return undefined;
}

export function adviseOnValue(type: ConfigType, value: ConfigValue): Advice {
  if (value.kind === "foreign") return { text: value.advice ?? "" };
  const wanted = type.kind === "scalar" || type.kind === "scalar-or" ? type.scalar : type.kind;
  const { unquoted } = value;

  const fitsAsText =
    wanted === "string" || (type.kind === "enum" && type.values.includes(unquoted ?? ""));
  if (unquoted && value.kind !== "string" && value.kind !== "null" && fitsAsText) {
    const text = `Put quotes around ${unquoted} to keep it as text.`;
    return { text, replacement: { kind: "string", value: unquoted } };
  }
  if (value.kind !== "string") return { text: "" };

  if (type.kind === "enum") {
    const member = new Map(type.byValue).get(value.value);
    const meant = member ?? nearest(value.value, type.values);
    if (meant === undefined) return { text: "" };
    const text = member
      ? `Config uses the member's name, \`${meant}\`.`
      : `Did you mean \`${meant}\`?`;
    return { text, replacement: { kind: "string", value: meant } };
  }
  if (wanted === "bool" && /^(true|false)$/i.test(value.value)) {
    const replacement = { kind: "bool", value: /^t/i.test(value.value) } as const;
    return { text: "Leave out the quotes.", replacement };
  }
  const number = /^[-+]?[\d.][\d.e+-]*$/i.test(value.value) ? Number(value.value) : NaN;
  if (
    (wanted === "float" && !Number.isNaN(number)) ||
    (wanted === "int" && Number.isSafeInteger(number))
  ) {
    const text = unquoted
      ? "YAML 1.1 does not read this spelling as a number."
      : "Leave out the quotes.";
    return { text, replacement: { kind: wanted, value: number } };
  }
  return { text: "" };
}
